#include "io/reading.hpp"

#include "io/formats.hpp"

#include <fmt/core.h>

namespace lamina::io {

File Reading::open(const std::filesystem::path& path) const {
    checkStop(control_->stop);
    if (control_->onFile) {
        control_->onFile(path);
    }
    return {path, readFile(path)};
}

std::string Reading::notFound(std::string_view reference, const std::filesystem::path& referrer) {
    return fmt::format("cannot find '{}' in or below '{}'", reference,
                       referrer.has_parent_path() ? referrer.parent_path().string() : ".");
}

Image Reading::image(const std::filesystem::path& path) {
    const auto key = path.lexically_normal();
    auto known = images_.find(key);
    if (known == images_.end()) {
        known = images_.emplace(key, readImage(open(path))).first;
    }
    return known->second;
}

std::optional<Image> Reading::findImage(std::string_view reference,
                                        const std::filesystem::path& referrer) {
    if (const auto path = find(reference, referrer)) {
        return image(*path);
    }
    warn(referrer, notFound(reference, referrer));
    return std::nullopt;
}

int Reading::likelyLevel(const std::vector<Image>& images) const {
    // A scan that fills the picture shows a quarter of its atlases on half of the pixels, and its
    // near side more closely than that.
    constexpr double texelsPerPixel = 5;
    std::set<const void*> seen;
    double texels = 0;
    for (const Image& image : images) {
        if (seen.insert(image.identity()).second) {
            texels += static_cast<double>(image.size().x) * image.size().y;
        }
    }
    int level = 0;
    while ((texels /= 4) >= std::max(1.0, texelsPerPixel * control_->expectedPixels)) {
        ++level;
    }
    return level;
}

void Reading::prefetch(const std::vector<Image>& images) {
    const int level = likelyLevel(images);
    for (const Image& image : images) {
        decoding_.start([image, level, stop = control_->stop] {
            try {
                checkStop(stop);
                image.decode(level);
            } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
                // It only matters if the image is used, and then checkImages meets it again.
            }
        });
    }
}

void Reading::checkImages(const std::vector<Image>& images) {
    decoding_.wait();
    const int level = likelyLevel(images);
    parallelFor(images.size(), [&](std::size_t i) {
        checkStop(control_->stop);
        images[i].decode(level);
    });
}

void Reading::warn(const std::filesystem::path& file, std::string_view message) {
    const auto [line, isNew] = warnings_.insert(Error(file, message).what());
    if (isNew && control_->onWarning) {
        control_->onWarning(*line);
    }
}

void Reading::progress(double share) const {
    checkStop(control_->stop);
    if (control_->onProgress) {
        control_->onProgress(share);
    }
}

} // namespace lamina::io
