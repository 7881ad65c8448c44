#pragma once

#include <lamina/mesh.hpp>

#include <cstdint>
#include <span>
#include <vector>

namespace lamina::io {

/// A face with more than three corners, stored as a fan of `corners - 2` triangles.
struct Polygon {
    std::uint32_t firstTriangle;
    std::uint32_t corners;
};

/// Cuts concave polygons anew, since their fans cover too much. `cornerArrays` are the triangles'
/// position indices, then their other indices; empty ones are passed over.
/// Throws Error for a concave polygon with more than 20,000 corners.
void recutConcave(std::span<const Polygon> polygons, std::span<const glm::vec3> positions,
                  std::span<const std::span<glm::uvec3>> cornerArrays);

} // namespace lamina::io
