#pragma once

#include <lamina/volume.hpp>

#include <cstdint>

namespace lamina::cpu {

/// Reads voxels (x, row) and (x + 1, row) one by one, where rows count through y and then z. It
/// serves the volumes that vector gathers cannot. `channel` picks from RGB; -1 is the value.
void readVoxelPairs(const VolumeData& volume, int channel, std::span<const std::int32_t> xs,
                    const std::int32_t* rows, float* first, float* second);

} // namespace lamina::cpu
