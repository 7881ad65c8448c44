#include "io/reading.hpp"

#include "io/formats.hpp"
#include "io/gzip.hpp"

#include <format>
#include <utility>

namespace lamina::io {
namespace {

/// Gzip, or zlib with its usual window.
bool isCompressed(const Bytes& bytes) {
    const std::string_view start = asText(bytes).substr(0, 2);
    return isGzip(bytes) || start == "x\x01" || start == "x^" || start == "x\x9C" ||
           start == "x\xDA";
}

void checkImage(const Image& image, int level, const LoadControl& control) {
    checkStop(control.stop);
    if (!control.deferTextures || !image.withoutAlpha()) {
        image.decode(level);
    }
}

} // namespace

File Reading::open(const std::filesystem::path& path) const {
    checkStop(control_->stop);
    if (control_->onFile) {
        const std::scoped_lock lock(callbacks_);
        control_->onFile(path);
    }
    return {path, storage_.read(path)};
}

File Reading::openData(std::string_view reference, const std::filesystem::path& referrer,
                       double promised) {
    const auto path = find(reference, referrer);
    if (!path) {
        throw Error(notFound(reference, referrer));
    }
    File file = open(*path);
    if (!storage_.isPacked(*path) && !isWithin(*path, folderOf(referrer)) &&
        static_cast<double>(file.bytes.size()) != promised && !isCompressed(file.bytes)) {
        throw Error(std::format("its data file '{}' is outside its folder, and does not have the "
                                "{:.0f} bytes that it promises",
                                reference, promised));
    }
    return file;
}

std::string Reading::notFound(std::string_view reference, const std::filesystem::path& referrer) {
    return std::format("cannot find '{}' in or below '{}'", reference, folderOf(referrer).string());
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

void Reading::prefetch(std::span<const std::string> references,
                       const std::filesystem::path& referrer) {
    if (!options_.textures.empty()) {
        return;
    }
    std::vector<Image> images;
    for (const std::string& reference : references) {
        try {
            const auto path = find(reference, referrer);
            if (path && !images_.contains(path->lexically_normal())) {
                images.push_back(image(*path));
            }
        } catch (const FileError&) { // NOLINT(bugprone-empty-catch)
            // No face may use this image. If one does, the reader meets the error again.
        }
    }
    const int level = likelyLevel(images);
    for (const Image& image : images) {
        decoding_.start([image, level, control = control_] {
            try {
                checkImage(image, level, *control);
            } catch (const std::exception&) { // NOLINT(bugprone-empty-catch)
                // It only matters if the image is used, and then checkImages meets it again.
            }
        });
    }
}

void Reading::checkImages(const std::vector<Image>& images) {
    decoding_.wait();
    const int level = likelyLevel(images);
    parallelFor(images.size(), [&](std::size_t i) { checkImage(images[i], level, *control_); });
}

std::size_t Reading::chooseSeries(const std::filesystem::path& file,
                                  std::span<const Series> series) {
    if (choices_.series.size() < 2) {
        choices_.series.assign_range(series);
    }
    constexpr std::size_t mostListed = 50;
    std::string list;
    for (const Series& one : series.first(std::min(series.size(), mostListed))) {
        list += std::format("{}{} ({})", list.empty() ? "" : ", ", one.number, one.description);
    }
    list += series.size() > mostListed ? ", ..." : "";
    if (!options_.series) {
        if (series.size() > 1) {
            warn(file, std::format("showing series {}; --series chooses among {}", series[0].number,
                                   list));
        }
        return 0;
    }
    const auto chosen = std::ranges::find(series, *options_.series, &Series::number);
    if (chosen == series.end()) {
        throw Error(std::format("there is no series {}; there are {}", *options_.series, list));
    }
    options_.series.reset();
    return static_cast<std::size_t>(chosen - series.begin());
}

std::size_t Reading::chooseTime(const std::filesystem::path& file, std::size_t count) {
    choices_.timePoints = std::max(choices_.timePoints, count);
    const int time = options_.time.value_or(0);
    if (time < 0 || std::cmp_greater_equal(time, count)) {
        throw Error(
            std::format("there is no time point {}; they run from 0 to {}", time, count - 1));
    }
    if (count > 1 && !options_.time) {
        warn(file,
             std::format("showing the first of {} time points; --time chooses another", count));
    }
    return static_cast<std::size_t>(time);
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
        const std::scoped_lock lock(callbacks_);
        control_->onProgress(share);
    }
}

} // namespace lamina::io
