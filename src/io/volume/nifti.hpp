#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// Whether these are the first bytes of a NIfTI-1 or NIfTI-2 header.
bool isNifti(std::string_view start);

/// Reads NIfTI-1, NIfTI-2 or Analyze, perhaps gzipped. Either file of a .hdr and .img pair will do.
VolumeData readNifti(const File& file, Reading& reading);

} // namespace lamina::io
