#pragma once

#include "base/memory.hpp"
#include "io/file.hpp"

#include <lamina/image.hpp>

namespace lamina::io {

/// What a format knows of an image before it decodes any pixels.
struct ImageHeader {
    glm::ivec2 size;
    Image::Decoder decoder;
};

/// Checks the size against the limits, and makes the decoder's errors name `path`.
Image lazyImage(ImageHeader header, const std::filesystem::path& path);

inline Buffer<Rgba> pixelBuffer(glm::ivec2 size) {
    return Buffer<Rgba>(static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y));
}

} // namespace lamina::io
