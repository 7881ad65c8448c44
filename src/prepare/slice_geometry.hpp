#pragma once

#include "prepare/view.hpp"

#include <lamina/mesh.hpp>

namespace lamina::prepare {

/// The polygon in which the world plane n·p = d cuts a box that `toWorld` has placed.
std::optional<Mesh> planeThrough(const Box& box, const glm::dmat4& toWorld,
                                 const glm::dvec4& plane);

/// One slice of a texture-slicing technique: the matter between two parallel planes.
struct Slab {
    /// The corners of its rectangle on the screen, in pixels.
    glm::vec4 rectangle;
    /// Its planes, as values of the slicing coordinate.
    glm::vec2 span;
};

/// One slab in place of some that follow each other.
Slab around(std::span<const Slab> slabs);

/// Cuts the placed boxes into slabs, in ascending order of `coordinate`, which is a plane equation
/// in view space. Slabs start at multiples of `thickness`.
std::vector<Slab> cutIntoSlabs(std::span<const std::pair<Box, glm::dmat4>> boxesToView,
                               const glm::dvec4& coordinate, double thickness, const View& view);

} // namespace lamina::prepare
