#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// One object for each solid of a text STL file.
std::vector<Object> readTextStl(std::string_view text, const Reading& reading);

} // namespace lamina::io
