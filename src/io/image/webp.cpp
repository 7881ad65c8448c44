#include "io/image/webp.hpp"

#include <lamina/error.hpp>

#include <webp/decode.h>

namespace lamina::io {

ImageHeader readWebp(const Bytes& bytes) {
    const auto data = [](const Bytes& file) {
        return reinterpret_cast<const std::uint8_t*>(file.data());
    };
    WebPBitstreamFeatures features;
    if (WebPGetFeatures(data(bytes), bytes.size(), &features) != VP8_STATUS_OK) {
        throw Error("bad WebP data: its header is corrupt or cut short");
    }
    if (features.has_animation != 0) {
        throw Error("animated WebP is not read");
    }
    const glm::ivec2 size(features.width, features.height);
    checkImageSize(size);
    return {size, [=](int) {
                const Buffer<Rgba> pixels = pixelBuffer(size);
                if (WebPDecodeRGBAInto(data(bytes), bytes.size(), &pixels.data()->r,
                                       pixels.size_bytes(), 4 * size.x) == nullptr) {
                    throw Error("bad WebP data: the file is corrupt or cut short");
                }
                return Picture{size, pixels.share()};
            }};
}

} // namespace lamina::io
