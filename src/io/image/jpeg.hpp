#pragma once

#include "io/image/image_header.hpp"

namespace lamina::io {

ImageHeader readJpeg(const Bytes& bytes);

/// The pieces of the file, in order.
std::vector<Bytes> writeJpeg(const Picture& picture);

} // namespace lamina::io
