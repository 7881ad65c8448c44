#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// Reads VRML 97. Each place where a Shape stands is an object, named after the nearest DEF.
std::vector<Object> readVrml(const File& file, Reading& reading);

} // namespace lamina::io
