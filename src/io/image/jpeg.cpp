#include "io/image/jpeg.hpp"

#include <lamina/error.hpp>

#include <turbojpeg.h>

#include <algorithm>
#include <format>

namespace lamina::io {
namespace {

using Handle = std::unique_ptr<void, int (*)(tjhandle)>;

const unsigned char* raw(const Bytes& bytes) {
    return reinterpret_cast<const unsigned char*>(bytes.data());
}

[[noreturn]] void failJpeg(const Handle& handle) {
    throw Error(std::format("bad JPEG data: {}", tjGetErrorStr2(handle.get())));
}

/// Cameras and editors leave these faults in whole files. Other warnings mean lost pixels.
bool isHarmless(const Handle& handle) {
    const std::string_view message = tjGetErrorStr2(handle.get());
    const auto mentions = [&](const char* text) { return message.contains(text); };
    return tjGetErrorCode(handle.get()) == TJERR_WARNING &&
           (mentions("extraneous bytes") || mentions("JFIF revision") || mentions("Invalid SOS") ||
            mentions("Adobe color transform"));
}

/// JPEG stores inks inverted, so each value is the light that its ink lets through.
void inksToRgb(std::span<Rgba> pixels) {
    for (Rgba& pixel : pixels) {
        pixel = Rgba((glm::uvec3(pixel) * unsigned{pixel.a} + 127U) / 255U, 255);
    }
}

Picture decodeJpeg(const Bytes& bytes, glm::ivec2 fullSize, bool inks, int level) {
    // The decoder can halve up to three times for free. It rounds up where mip levels round down,
    // so it only takes the halvings that are exact.
    const int halvings =
        std::min({level, 3, std::countr_zero(static_cast<unsigned>(fullSize.x | fullSize.y))});
    const glm::ivec2 size = fullSize >> halvings;
    const Buffer<Rgba> pixels = pixelBuffer(size);
    const auto attempt = [&](int flags) {
        const Handle handle(tjInitDecompress(), tjDestroy);
        const bool done =
            tjDecompress2(handle.get(), raw(bytes), bytes.size(), &pixels.data()->r, size.x, 0,
                          size.y, inks ? TJPF_CMYK : TJPF_RGBA, flags | TJFLAG_LIMITSCANS) == 0;
        if (!done && !isHarmless(handle)) {
            failJpeg(handle);
        }
        return done;
    };
    if (!attempt(TJFLAG_STOPONWARNING)) {
        // Only the first warning is reported, so a cut behind a harmless one must be sought here.
        if (asText(bytes).rfind("\xFF\xD9") + 1 <= asText(bytes).rfind("\xFF\xDA")) {
            throw Error("bad JPEG data: the file is cut short");
        }
        attempt(0);
    }
    releasePages(bytes);
    if (inks) {
        inksToRgb(pixels);
    }
    return {size, pixels.share()};
}

} // namespace

ImageHeader readJpeg(const Bytes& bytes) {
    const Handle handle(tjInitDecompress(), tjDestroy);
    glm::ivec2 size(0);
    int subsampling = 0;
    int space = 0;
    if (tjDecompressHeader3(handle.get(), raw(bytes), bytes.size(), &size.x, &size.y, &subsampling,
                            &space) != 0 &&
        size.x < 1) {
        failJpeg(handle);
    }
    if (size.x < 1) {
        throw Error("bad JPEG data: the file ends before its pixels");
    }
    // A block of 64 pixels takes at least one bit, but for arithmetic coding, which nothing writes.
    checkImageSize(size, 512.0 * static_cast<double>(bytes.size()));
    const bool inks = space == TJCS_CMYK || space == TJCS_YCCK;
    return {.size = size,
            .decoder = [=](int level) { return decodeJpeg(bytes, size, inks, level); },
            .withoutAlpha = true};
}

} // namespace lamina::io
