#pragma once

#include "io/image/image_header.hpp"
#include "io/reading.hpp"

namespace lamina::io {

/// The same size and depth. PNG tools choose grey or a palette image by image, so these go
/// together.
inline bool stacksWith(const ImageHeader& a, const ImageHeader& b) {
    return a.size == b.size &&
           a.valueType.value_or(VoxelType::UInt8) == b.valueType.value_or(VoxelType::UInt8);
}

/// Stacks `count` images like `first`, with the first row of each at y = 0. Colour images whose
/// pixels are all grey become one channel. `sliceAt` is called from any thread.
VolumeData stackSlices(const ImageHeader& first, std::size_t count,
                       const std::function<ImageHeader(std::size_t)>& sliceAt,
                       const Reading& reading);

/// A volume of one slice.
VolumeData readImageAsVolume(const File& file, Reading& reading);

} // namespace lamina::io
