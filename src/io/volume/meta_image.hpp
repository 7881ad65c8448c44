#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// Reads a MetaImage file, .mha or .mhd, and places it where ITK does.
VolumeData readMetaImage(const File& file, Reading& reading);

} // namespace lamina::io
