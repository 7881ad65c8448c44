#include "cpu/sharp_pixels.hpp"

#include "base/parallel.hpp"

#include <algorithm>
#include <cstdlib>
#include <utility>

namespace lamina::cpu {
namespace {

constexpr std::size_t channels = sizeof(Rgba);

/// Sets each of `count` bytes to whether that channel of `row` bends sharply, across or down.
void markSharpChannels(const std::uint8_t* above, const std::uint8_t* row,
                       const std::uint8_t* below, std::size_t count,
                       std::uint8_t* __restrict marks) {
    // An edge with this second difference is off by at most half as much without anti-aliasing.
    constexpr int aliasingBend = 14;
    const auto isSharp = [](int before, int own, int after) {
        return static_cast<std::uint8_t>(std::abs(before - (2 * own) + after) > aliasingBend);
    };
    for (std::size_t i = 0; i < count; ++i) {
        marks[i] = isSharp(above[i], row[i], below[i]);
    }
    for (std::size_t i = channels; i < count - channels; ++i) {
        marks[i] |= isSharp(row[i - channels], row[i], row[i + channels]);
    }
}

/// A bit for each pixel of a block's row.
unsigned markedPixels(const std::uint8_t* marks) {
    unsigned bits = 0;
    for (unsigned x = 0; x < blockSide; ++x) {
        bits |= loadUnaligned<std::uint32_t>(marks + (channels * x)) != 0 ? 1U << x : 0;
    }
    return bits;
}

} // namespace

std::vector<std::uint16_t> findSharpPixels(const Rgba* picture, std::size_t pictureWidth,
                                           const Grid& grid) {
    const std::size_t rowBytes = channels * static_cast<std::size_t>(grid.size.x);
    const auto rowAt = [&](int y) {
        return &picture[std::clamp(y, 0, grid.size.y - 1) * pictureWidth].r;
    };
    std::vector<std::uint16_t> sharp(grid.pixelCount() / blockPixels, 0);
    parallelRuns(
        static_cast<std::size_t>(grid.size.y), tileSide, [&](std::size_t first, std::size_t end) {
            std::vector<std::uint8_t> marks(rowBytes + (blockSide * channels), 0);
            for (int y = static_cast<int>(first); std::cmp_less(y, end); ++y) {
                markSharpChannels(rowAt(y - 1), rowAt(y), rowAt(y + 1), rowBytes, marks.data());
                for (int x = 0; x < grid.size.x; x += blockSide) {
                    sharp[grid.blockAt(x, y) / blockPixels] |= markedPixels(&marks[channels * x])
                                                               << (y % blockSide * blockSide);
                }
            }
        });
    return sharp;
}

} // namespace lamina::cpu
