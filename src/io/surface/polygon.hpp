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

/// Appends the fan of a face whose corner k has the index `indexOf(k)`.
template <class IndexOf>
void appendFan(std::vector<glm::uvec3>& triangles, std::size_t corners, const IndexOf& indexOf) {
    for (std::size_t k = 2; k < corners; ++k) {
        triangles.emplace_back(indexOf(0), indexOf(k - 1), indexOf(k));
    }
}

/// Appends a triangle strip, without the empty triangles that join two strips into one.
template <class Index>
void appendStrip(std::vector<glm::uvec3>& triangles, std::span<const Index> strip) {
    for (std::size_t k = 2; k < strip.size(); ++k) {
        const glm::uvec3 triangle(strip[k - 2 + (k % 2)], strip[k - 1 - (k % 2)], strip[k]);
        if (triangle.x != triangle.y && triangle.y != triangle.z && triangle.z != triangle.x) {
            triangles.push_back(triangle);
        }
    }
}

/// Cuts concave polygons anew, since their fans cover too much. `cornerArrays` are the triangles'
/// position indices, then their other indices; empty ones are passed over.
/// Throws Error for a concave polygon with more than 20,000 corners.
void recutConcave(std::span<const Polygon> polygons, std::span<const glm::vec3> positions,
                  std::span<const std::span<glm::uvec3>> cornerArrays);

} // namespace lamina::io
