#pragma once

#include "io/image/image_header.hpp"

namespace lamina::io {

ImageHeader readPng(const Bytes& bytes);

/// The pieces of the file, in order.
std::vector<Bytes> writePng(const Picture& picture);

} // namespace lamina::io
