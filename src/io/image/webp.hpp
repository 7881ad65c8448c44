#pragma once

#include "io/image/image_header.hpp"

namespace lamina::io {

ImageHeader readWebp(const Bytes& bytes);

} // namespace lamina::io
