#pragma once

#include "io/file.hpp"

#include <array>
#include <bit>

namespace lamina::io {

/// The values in native byte order. Nothing is copied if they already are.
Bytes toNativeOrder(const Bytes& values, std::size_t valueBytes, std::endian order);

/// Where the wanted voxels lie in an array with more axes, counted in values.
struct VoxelSelection {
    std::array<std::size_t, 3> size{1, 1, 1};
    std::array<std::size_t, 3> stride{};
    std::size_t first = 0;
    std::size_t channels = 1;
    std::size_t channelStride = 1;
};

/// The selected voxels, packed with x fastest. Nothing is copied if they already are.
Bytes selectVoxels(const Bytes& values, std::size_t valueBytes, const VoxelSelection& selection);

} // namespace lamina::io
