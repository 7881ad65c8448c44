#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// Chooses the reader by the file's first bytes, or else by its name.
std::vector<Object> readObjects(const File& file, Reading& reading);

/// Chooses the decoder by the file's first bytes alone, and reads only the header.
Image readImage(const File& file);

} // namespace lamina::io
