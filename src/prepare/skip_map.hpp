#pragma once

#include "prepare/cells.hpp"
#include "prepare/transfer_table.hpp"

#include <cstdint>

namespace lamina::prepare {

/// Where a ray may leap, because nothing there can be seen.
struct SkipMap {
    struct Entry {
        /// How many cells away the nearest one that counts is, along the axis on which it is
        /// furthest; at most 254.
        std::uint8_t distance;
        /// For a cell that counts, a bit for each of its eighths that is known not to, x fastest.
        std::uint8_t emptyOctants;
    };

    /// A cell counts if it may hold a value that the table does not make clear or, given an
    /// `isoBin`, if it may cross that.
    SkipMap(const VolumeData& volume, const Cells& cells, const TransferTable& table,
            std::optional<float> isoBin);

    glm::ivec3 size;
    /// One for each cell, and a spare one, so that any loads as a word.
    Buffer<Entry> entries;
    /// In voxel indices: the centres of the outermost cells that count, and the box around all.
    std::vector<glm::vec3> outline;
    Box occupied;
};

} // namespace lamina::prepare
