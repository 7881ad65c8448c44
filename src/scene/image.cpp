#include <lamina/image.hpp>

#include "scene/mip.hpp"

#include <algorithm>
#include <mutex>
#include <optional>
#include <stdexcept>

namespace lamina {

struct Image::State {
    glm::ivec2 size{0};
    Decoder decoder;
    std::filesystem::path path;
    bool withoutAlpha = false;

    std::mutex mutex;
    std::optional<Level> finest;
    std::optional<bool> opaque;
};

namespace {

bool allOpaque(const Picture& picture) {
    std::uint8_t lowest = 255;
    for (const Rgba& pixel : picture.pixels) {
        lowest &= pixel.a;
    }
    return lowest == 255;
}

} // namespace

Image::Image(Picture picture) : Image(picture.size, [picture](int) { return picture; }, {}) {
    if (picture.pixels.size() !=
        static_cast<std::size_t>(size().x) * static_cast<std::size_t>(size().y)) {
        throw std::invalid_argument("a picture's size and pixel count disagree");
    }
    state_->opaque = allOpaque(picture);
    state_->finest = {0, std::move(picture)};
}

Image::Image(glm::ivec2 size, Decoder decoder, std::filesystem::path path, bool withoutAlpha)
    : state_(std::make_shared<State>()) {
    if (size.x < 1 || size.y < 1) {
        throw std::invalid_argument("an image needs at least one pixel");
    }
    state_->size = size;
    state_->decoder = std::move(decoder);
    state_->path = std::move(path);
    state_->withoutAlpha = withoutAlpha;
}

glm::ivec2 Image::size() const {
    return state_->size;
}

const std::filesystem::path& Image::path() const {
    return state_->path;
}

Image::Level Image::decode(int level) const {
    level = std::clamp(level, 0, lastMipLevel(size()));
    const std::scoped_lock lock(state_->mutex);
    if (state_->finest && state_->finest->level <= level) {
        return *state_->finest;
    }
    Picture picture = state_->decoder(level);
    if (!withoutAlpha() && !state_->opaque) {
        state_->opaque = allOpaque(picture);
    }
    const glm::ivec2 wanted = mipSize(size(), level);
    while (picture.size.x > wanted.x || picture.size.y > wanted.y) {
        picture = halve(picture);
    }
    if (picture.size != wanted) {
        throw std::invalid_argument("a decoder returned a size that is no mip level of its image");
    }
    return state_->finest.emplace(Level{level, std::move(picture)});
}

bool Image::withoutAlpha() const {
    return state_->withoutAlpha;
}

bool Image::opaque() const {
    if (withoutAlpha()) {
        return true;
    }
    decode(lastMipLevel(size()));
    const std::scoped_lock lock(state_->mutex);
    return state_->opaque == true;
}

} // namespace lamina
