#include "prepare/cells.hpp"

#include "base/parallel.hpp"
#include "scene/voxels.hpp"

#include <numeric>

namespace lamina::prepare {
namespace {

constexpr glm::vec2 nothing(std::numeric_limits<float>::infinity(),
                            -std::numeric_limits<float>::infinity());

glm::vec2 joined(glm::vec2 a, glm::vec2 b) {
    return {std::min(a.x, b.x), std::max(a.y, b.y)};
}

/// Fills one layer of cells. Rows are merged whole before they are cut up, which vectorises.
template <class Voxels>
void measureLayer(const VolumeData& volume, Voxels voxels, int layer, Cells& cells) {
    using Value = Voxels::Value;
    constexpr Value top = std::numeric_limits<Value>::max();
    constexpr Value bottom = std::numeric_limits<Value>::lowest();
    const auto width = static_cast<std::size_t>(volume.size.x);
    const std::size_t padded = (static_cast<std::size_t>(cells.size.x) * cellSize) + 1;
    std::vector<Value> lowRow(padded);
    std::vector<Value> highRow(padded);
    Value* __restrict low = lowRow.data();
    Value* __restrict high = highRow.data();
    glm::vec2* out = &cells.ranges[static_cast<std::size_t>(layer) * cells.size.y * cells.size.x];
    for (int row = 0; row < cells.size.y; ++row) {
        std::fill_n(low, padded, top);
        std::fill_n(high, padded, bottom);
        for (int y = row * cellSize; y <= std::min((row + 1) * cellSize, volume.size.y - 1); ++y) {
            std::array<std::size_t, cellSize + 1> starts{};
            for (int dz = 0; dz <= cellSize; ++dz) {
                starts[dz] = voxelIndex(
                    volume, {0, y, std::min((layer * cellSize) + dz, volume.size.z - 1)});
            }
#pragma GCC ivdep
            for (std::size_t x = 0; x < width; ++x) {
                Value least = low[x];
                Value most = high[x];
                for (const std::size_t start : starts) {
                    // In this order, NaN leaves both as they are.
                    const Value value = voxels[start + x];
                    least = value < least ? value : least;
                    most = value > most ? value : most;
                }
                low[x] = least;
                high[x] = most;
            }
        }
        for (std::size_t x = 0; x + 1 < padded; x += cellSize) {
            Value least = low[x];
            Value most = high[x];
            for (std::size_t dx = 1; dx <= cellSize; ++dx) {
                least = std::min(least, low[x + dx]);
                most = std::max(most, high[x + dx]);
            }
            *out++ = {least, most};
        }
    }
}

} // namespace

Cells::Cells(const VolumeData& volume)
    : size(glm::max((volume.size - 2) / cellSize + 1, 1)),
      ranges(static_cast<std::size_t>(size.x) * size.y * size.z),
      blockCounts((size + cellSize - 1) / cellSize),
      blockRanges(static_cast<std::size_t>(blockCounts.x) * blockCounts.y * blockCounts.z,
                  nothing) {
    parallelRuns(static_cast<std::size_t>(size.z), cellSize,
                 [&](std::size_t first, std::size_t end) {
                     for (std::size_t z = first; z < end; ++z) {
                         visitVoxels(volume, [&](auto voxels) {
                             measureLayer(volume, voxels, static_cast<int>(z), *this);
                         });
                         for (int y = 0; y < size.y; ++y) {
                             const glm::vec2* row = &ranges[((z * size.y) + y) * size.x];
                             glm::vec2* blocks =
                                 &blockRanges[((z / cellSize * blockCounts.y) + (y / cellSize)) *
                                              blockCounts.x];
                             for (int x = 0; x < size.x; ++x) {
                                 blocks[x / cellSize] = joined(blocks[x / cellSize], row[x]);
                             }
                         }
                     }
                 });
    range = std::accumulate(blockRanges.begin(), blockRanges.end(), nothing, joined);
}

} // namespace lamina::prepare
