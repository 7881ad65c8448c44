#pragma once

#include <lamina/volume.hpp>

#include <cstdint>
#include <span>

namespace lamina::prepare {

/// For each of the cells (x, y, z), a bit for each eighth in which all stored values are below
/// `limit`, x fastest. No cell may be the last along an axis.
void findEmptyOctants(const VolumeData& volume, std::span<const int> xs, int y, int z, float limit,
                      std::uint8_t* octants);

} // namespace lamina::prepare
