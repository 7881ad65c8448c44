#pragma once

#include "base/memory.hpp"

#include <glm/vec2.hpp>

#include <bit>
#include <cstdint>

namespace lamina::cpu {

/// Frames are stored in blocks of 4 x 4 pixels, so that any vector holds neighbours.
inline constexpr int blockSide = 4;
inline constexpr int blockPixels = blockSide * blockSide;
/// One task's share of a frame.
inline constexpr int tileSide = 32;
inline constexpr std::size_t tilePixels = std::size_t{tileSide} * tileSide;

/// The layout of a frame, which is padded to whole tiles.
struct Grid {
    explicit Grid(glm::ivec2 pixels = {})
        : size(pixels), tiles((pixels + tileSide - 1) / tileSide) {}

    glm::ivec2 size;
    glm::ivec2 tiles;

    std::size_t tileCount() const {
        return static_cast<std::size_t>(tiles.x) * static_cast<std::size_t>(tiles.y);
    }
    std::size_t pixelCount() const { return tileCount() * tilePixels; }
    glm::ivec2 cornerOf(std::size_t tile) const {
        return glm::ivec2(tile % tiles.x, tile / tiles.x) * tileSide;
    }
    /// The distance in memory between rows of blocks.
    int blockRow() const { return tiles.x * tileSide * blockSide; }
    /// Where the block whose top left pixel is (x, y) starts.
    int blockAt(int x, int y) const { return (y / blockSide * blockRow()) + (x * blockSide); }
};

/// The nearest fragment of a pixel: the bits of its closeness above its primitive's id. The larger
/// key wins, so the order in which threads draw does not matter. Id 0 is no fragment.
using Key = std::uint64_t;

inline Key keyOf(float closeness, std::int32_t id) {
    return (Key{std::bit_cast<std::uint32_t>(closeness)} << 32U) | static_cast<std::uint32_t>(id);
}

/// Where the rasteriser draws.
struct Target {
    Grid grid;
    Key* keys;
    /// If not null, fragments that are this close or closer are dropped.
    const float* ceiling;
};

} // namespace lamina::cpu
