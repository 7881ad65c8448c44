#pragma once

#include "base/memory.hpp"

#include <lamina/volume.hpp>

namespace lamina::prepare {

/// Voxel intervals along each side of a cell.
inline constexpr int cellSize = 4;

/// The lowest and highest stored value in each small cell of a volume. A cell includes the
/// voxels on its far faces, so that it bounds every sample inside it.
struct Cells {
    explicit Cells(const VolumeData& volume);

    glm::ivec3 size;
    /// x fastest. Low is above high where all voxels are NaN.
    Buffer<glm::vec2> ranges;
    /// The same for blocks of `cellSize` cells a side.
    glm::ivec3 blockCounts;
    std::vector<glm::vec2> blockRanges;
    /// Of all cells.
    glm::dvec2 range{0};
};

} // namespace lamina::prepare
