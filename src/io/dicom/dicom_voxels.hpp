#pragma once

#include "io/dicom/dicom_stacks.hpp"
#include "io/reading.hpp"

namespace lamina::io {

/// The size, type, voxels and value scale of these slices. They keep their stored type if they
/// share it and their rescale, and become floats otherwise.
VolumeData decodeSlices(std::span<const StackedSlice> slices, const Reading& reading);

} // namespace lamina::io
