#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// Reads a NRRD file, attached or detached, and places it where ITK does.
VolumeData readNrrd(const File& file, Reading& reading);

} // namespace lamina::io
