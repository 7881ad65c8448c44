#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// Reads a PLY mesh or point cloud, with the textures that its comments name.
std::vector<Object> readPly(const File& file, Reading& reading);

} // namespace lamina::io
