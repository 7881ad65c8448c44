#pragma once

#include "cpu/frame.hpp"

#include <glm/vec3.hpp>
#include <glm/vec4.hpp>

#include <array>
#include <vector>

namespace lamina::cpu {

/// Vertices are snapped to 1/256 of a pixel, as GPUs snap them, with pixel centres at multiples
/// of that. Edge functions are then exact, and neighbours leave no gaps.
inline constexpr int subpixelBits = 8;
inline constexpr int subpixels = 1 << subpixelBits;
/// Triangles are cut this many subpixels from the origin, which keeps a tile's edge values in 32
/// bits.
inline constexpr float guardBand = 8192.0F * subpixels;

/// A triangle that is drawn tile by tile, with pixels in the lanes.
struct LargeTriangle {
    /// Pixel (x, y) is inside if stepX * x + stepY * y + offset >= 0 for all three edges.
    glm::ivec3 stepX;
    glm::ivec3 stepY;
    std::array<std::int64_t, 3> offset;
    /// Its closeness is dot(plane, (x, y, 1)).
    glm::dvec3 plane;
    /// The pixels that it may cover, inclusive.
    glm::ivec2 low;
    glm::ivec2 high;
    std::int32_t id;

    std::int64_t edgeAt(int edge, glm::ivec2 pixel) const {
        return (std::int64_t{stepX[edge]} * pixel.x) + (std::int64_t{stepY[edge]} * pixel.y) +
               offset[edge];
    }
};

/// The large triangles that one thread has met, sorted into the tiles that they touch.
struct Bins {
    std::vector<LargeTriangle> triangles;
    std::vector<std::vector<std::uint32_t>> tiles;

    /// The corners are (x, y, closeness, 1) times w, in subpixels. Any part may be out of view.
    void add(const std::array<glm::vec4, 3>& corners, std::int32_t id, const Grid& grid);
};

} // namespace lamina::cpu
