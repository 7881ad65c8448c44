#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// Reads binary STL with its face colours, or text STL with one object for each solid.
std::vector<Object> readStl(const File& file, Reading& reading);

} // namespace lamina::io
