#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// Reads Wavefront OBJ with its MTL files. Each `o` is an object, and each `g` names a part.
std::vector<Object> readObj(const File& file, Reading& reading);

} // namespace lamina::io
