#include "prepare/cells.hpp"

#include "base/parallel.hpp"
#include "scene/voxels.hpp"

#include <cmath>

namespace lamina::prepare {
namespace {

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
      ranges(static_cast<std::size_t>(size.x) * size.y * size.z) {
    const std::size_t layerSize = ranges.size() / static_cast<std::size_t>(size.z);
    const auto layers =
        mapRuns(static_cast<std::size_t>(size.z), 1, [&](std::size_t layer, std::size_t) {
            visitVoxels(volume, [&](auto voxels) {
                measureLayer(volume, voxels, static_cast<int>(layer), *this);
            });
            glm::vec2 all = ranges[layer * layerSize];
            for (const glm::vec2 cell : ranges.subspan(layer * layerSize, layerSize)) {
                all = {std::min(all.x, cell.x), std::max(all.y, cell.y)};
            }
            return all;
        });
    range = layers.front();
    for (const glm::dvec2 layer : layers) {
        range = {std::min(range.x, layer.x), std::max(range.y, layer.y)};
    }
}

} // namespace lamina::prepare
