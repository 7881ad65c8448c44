#include "io/image/image_header.hpp"

#include "io/file_error.hpp"
#include "io/limits.hpp"

#include <format>

namespace lamina::io {

void checkImageSize(glm::ivec2 size, double mostHeld) {
    const double pixels = static_cast<double>(size.x) * size.y;
    if (size.x < 1 || size.y < 1 || pixels > limits::imagePixels) {
        throw Error(std::format(
            "the image is {} x {} pixels; the limit is as many as 32768 x 32768", size.x, size.y));
    }
    if (pixels > mostHeld) {
        throw Error(std::format("the file is too short for the {} x {} pixels that it promises",
                                size.x, size.y));
    }
}

Image lazyImage(ImageHeader header, const std::filesystem::path& path) {
    const auto decode = [decoder = std::move(header.decoder), path](int level) {
        return blaming(path, [&] { return decoder(level); });
    };
    return {header.size, decode, path, header.withoutAlpha};
}

} // namespace lamina::io
