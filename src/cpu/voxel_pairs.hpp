#pragma once

#include <lamina/volume.hpp>

#include <array>
#include <cstdint>

// The scalar half of sampling: it copies voxels to where vectors can load them. Plain loads are
// quicker than gather instructions, and reach any type at any offset.
namespace lamina::cpu {

/// The most samples that are copied at once.
inline constexpr std::size_t batchSamples = 256;

/// The first voxel of each sample's cell. Rows count through y and then z.
struct CellBatch {
    alignas(64) std::array<std::int32_t, batchSamples> x;
    alignas(64) std::array<std::int32_t, batchSamples> row;
    std::size_t count;
};

/// Two voxels that are neighbours along x, for each sample. Packed ones share a word, as they are
/// stored; others take two floats. The surplus keeps a row of these out of each other's cache sets.
struct alignas(64) Pairs : std::array<std::int32_t, (2 * batchSamples) + 48> {};

/// The width of a voxel in a packed pair, or 0 if this volume's pairs are floats.
int packedBits(const VolumeData& volume);

/// Copies the four rows of each cell, y fastest. `channel` picks from RGB; -1 is the value.
void copyCells(const VolumeData& volume, int channel, const CellBatch& cells,
               std::array<Pairs, 4>& pairs);

/// Copies each cell with the voxels that touch its faces, all of which must exist. There are four
/// pairs of each kind: from x - 1 and from x + 1 on in the cell's rows, then the rows before and
/// after it in y, and in z.
void copySurroundings(const VolumeData& volume, const CellBatch& cells,
                      std::array<Pairs, 16>& pairs);

} // namespace lamina::cpu
