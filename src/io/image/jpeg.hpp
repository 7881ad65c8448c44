#pragma once

#include "io/image/image_header.hpp"

namespace lamina::io {

ImageHeader readJpeg(const Bytes& bytes);

} // namespace lamina::io
