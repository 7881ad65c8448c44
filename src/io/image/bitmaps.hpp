#pragma once

#include "io/image/image_header.hpp"

namespace lamina::io {

/// TGA has no magic number, so this asks whether its header makes sense.
bool isTga(std::string_view start);

/// Reads BMP, TGA, or the first frame of a GIF.
ImageHeader readBitmap(const Bytes& bytes);

} // namespace lamina::io
