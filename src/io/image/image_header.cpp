#include "io/image/image_header.hpp"

#include "io/file_error.hpp"

#include <fmt/core.h>

namespace lamina::io {

Image lazyImage(ImageHeader header, const std::filesystem::path& path) {
    constexpr double mostPixels = 32768.0 * 32768.0;
    const glm::ivec2 size = header.size;
    if (size.x < 1 || size.y < 1 || static_cast<double>(size.x) * size.y > mostPixels) {
        throw Error(fmt::format(
            "the image is {} x {} pixels; the limit is as many as 32768 x 32768", size.x, size.y));
    }
    const auto decode = [decoder = std::move(header.decoder), path](int level) {
        return blaming(path, [&] { return decoder(level); });
    };
    return {size, decode, path};
}

} // namespace lamina::io
