#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// Reads glTF 2, as JSON or as GLB. Each primitive of each node in the scene is an object.
std::vector<Object> readGltf(const File& file, Reading& reading);

} // namespace lamina::io
