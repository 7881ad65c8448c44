#include "cpu/sharp_pixels.hpp"

#include "base/parallel.hpp"

#include <algorithm>
#include <cstdlib>

namespace lamina::cpu {

std::vector<std::uint16_t> findSharpPixels(const Rgba* picture, std::size_t pictureWidth,
                                           const Grid& grid) {
    // An edge with this second difference is off by at most half as much without anti-aliasing.
    constexpr int visibleBend = 14;
    constexpr std::size_t channels = sizeof(Rgba);
    const std::size_t rowBytes = channels * static_cast<std::size_t>(grid.size.x);
    const auto rowAt = [&](int y) {
        return &picture[std::clamp(y, 0, grid.size.y - 1) * pictureWidth].r;
    };
    std::vector<std::uint16_t> sharp(grid.pixelCount() / blockPixels, 0);
    parallelRuns(
        static_cast<std::size_t>(grid.size.y), tileSide, [&](std::size_t first, std::size_t end) {
            std::vector<std::uint8_t> bends(rowBytes + (blockSide * channels), 0);
            for (int y = static_cast<int>(first); y < static_cast<int>(end); ++y) {
                const std::uint8_t* above = rowAt(y - 1);
                const std::uint8_t* row = rowAt(y);
                const std::uint8_t* below = rowAt(y + 1);
                std::uint8_t* __restrict bent = bends.data();
                const auto isSharp = [](int before, int own, int after) {
                    return std::abs(before - (2 * own) + after) > visibleBend ? 1 : 0;
                };
                for (std::size_t i = 0, count = rowBytes; i < count; ++i) {
                    bent[i] = static_cast<std::uint8_t>(isSharp(above[i], row[i], below[i]));
                }
                for (std::size_t i = channels, count = rowBytes - channels; i < count; ++i) {
                    bent[i] |= static_cast<std::uint8_t>(
                        isSharp(row[i - channels], row[i], row[i + channels]));
                }
                for (int x = 0; x < grid.size.x; x += blockSide) {
                    const auto block =
                        loadUnaligned<std::array<std::uint32_t, blockSide>>(bent + (channels * x));
                    const unsigned bits = (block[0] != 0 ? 1U : 0U) | (block[1] != 0 ? 2U : 0U) |
                                          (block[2] != 0 ? 4U : 0U) | (block[3] != 0 ? 8U : 0U);
                    sharp[grid.blockAt(x, y) / blockPixels] |= bits << (y % blockSide * blockSide);
                }
            }
        });
    return sharp;
}

} // namespace lamina::cpu
