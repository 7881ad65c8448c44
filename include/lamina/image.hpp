#pragma once

#include <lamina/array.hpp>

#include <glm/ext/vector_uint4_sized.hpp>
#include <glm/glm.hpp>

#include <filesystem>
#include <functional>
#include <memory>

namespace lamina {

/// sRGB-encoded red, green and blue, and alpha that is not premultiplied.
using Rgba = glm::u8vec4;

/// Pixels in memory, row by row from the top.
struct Picture {
    glm::ivec2 size{0};
    Array<Rgba> pixels;

    Rgba at(int x, int y) const {
        return pixels[(static_cast<std::size_t>(y) * static_cast<std::size_t>(size.x)) +
                      static_cast<std::size_t>(x)];
    }
};

/// The size of an image after `level` halvings.
glm::ivec2 mipSize(glm::ivec2 size, int level);

/// A shared, immutable image that is decoded only as finely as it is needed. Thread-safe.
class Image {
public:
    /// Returns the image at the `mipSize` of the given level or of any finer one, or throws Error.
    using Decoder = std::function<Picture(int level)>;

    struct Level {
        int level = 0;
        Picture picture;
    };

    Image(Picture picture);
    /// `withoutAlpha` promises that the decoder gives only opaque pixels.
    Image(glm::ivec2 size, Decoder decoder, std::filesystem::path path, bool withoutAlpha = false);

    glm::ivec2 size() const;
    /// Empty for an image made in memory.
    const std::filesystem::path& path() const;
    /// The pixels after at most `level` halvings. The finest ones asked for are kept.
    Level decode(int level) const;
    /// Whether every pixel's alpha is 255. Decodes the image if that is not yet known.
    bool opaque() const;
    /// Whether it is opaque by its kind, as a JPEG is.
    bool withoutAlpha() const;

    /// The same for all copies of one image, and for nothing else while one of them lives.
    const void* identity() const { return state_.get(); }

private:
    struct State;
    std::shared_ptr<State> state_;
};

enum class Wrap {
    Repeat,
    Clamp,
    Mirror,
    /// Transparent black outside 0..1.
    Border,
};

enum class Filter {
    /// Bilinear within and linear between mip levels.
    Linear,
    /// The nearest texel of the full image.
    Nearest,
};

} // namespace lamina
