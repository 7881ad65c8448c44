#pragma once

#include "io/image/image_header.hpp"

namespace lamina::io {

ImageHeader readPng(const Bytes& bytes);

} // namespace lamina::io
