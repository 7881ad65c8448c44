#pragma once

#include "base/memory.hpp"
#include "io/file.hpp"

#include <lamina/image.hpp>
#include <lamina/volume.hpp>

namespace lamina::io {

/// What a format knows of an image before it decodes any pixels.
struct ImageHeader {
    glm::ivec2 size;
    Image::Decoder decoder;
    /// An image with one channel can also give its stored values, as a slice of a volume needs.
    std::optional<VoxelType> valueType = {};
    std::function<void(std::span<std::byte>)> decodeValues = {};
    bool withoutAlpha = false;
};

/// Throws Error for a size past the limit, or with more pixels than the file could hold.
void checkImageSize(glm::ivec2 size, double mostHeld = std::numeric_limits<double>::infinity());

/// Makes the decoder's errors name `path`.
Image lazyImage(ImageHeader header, const std::filesystem::path& path);

inline Buffer<Rgba> pixelBuffer(glm::ivec2 size) {
    return Buffer<Rgba>(static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y));
}

} // namespace lamina::io
