#include "output/stills.hpp"

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/file_error.hpp"

#include <lamina/io.hpp>

#include <turbojpeg.h>
#include <webp/encode.h>

#include <algorithm>
#include <array>
#include <format>

namespace lamina {
namespace output {
namespace {

constexpr int lossyQuality = 92;

Pieces encodeJpeg(const Picture& picture) {
    const Picture solid = overBlack(picture);
    const std::unique_ptr<void, int (*)(tjhandle)> handle(tjInitCompress(), tjDestroy);
    unsigned long length = tjBufSize(solid.size.x, solid.size.y, TJSAMP_444);
    const Buffer<std::byte> file(length);
    auto* out = reinterpret_cast<unsigned char*>(file.data());
    if (tjCompress2(handle.get(), &solid.pixels.data()->r, solid.size.x, 0, solid.size.y, TJPF_RGBA,
                    &out, &length, TJSAMP_444, lossyQuality, TJFLAG_NOREALLOC) != 0) {
        throw Error(std::format("cannot compress the picture: {}", tjGetErrorStr2(handle.get())));
    }
    return {file.share().slice(0, length)};
}

Pieces encodeWebp(const Picture& picture) {
    if (std::max(picture.size.x, picture.size.y) > WEBP_MAX_DIMENSION) {
        throw Error(std::format("WebP holds at most {} pixels a side; PNG and JPEG hold more",
                                WEBP_MAX_DIMENSION));
    }
    std::uint8_t* file = nullptr;
    const std::size_t length =
        WebPEncodeRGBA(&picture.pixels.data()->r, picture.size.x, picture.size.y,
                       4 * picture.size.x, lossyQuality, &file);
    const std::shared_ptr<void> owner(file, WebPFree);
    if (length == 0) {
        throw Error("cannot compress the picture");
    }
    return {Array<std::uint8_t>({file, length}, owner).bytes()};
}

struct StillFormat {
    std::string_view extension;
    Pieces (*encode)(const Picture&);
};

constexpr std::array stillFormats{StillFormat{".png", encodePng}, StillFormat{".jpg", encodeJpeg},
                                  StillFormat{".jpeg", encodeJpeg},
                                  StillFormat{".webp", encodeWebp}};

const StillFormat* stillFormat(std::string_view name) {
    const auto* found = std::ranges::find_if(stillFormats, [&](const StillFormat& format) {
        return lowercase(name).ends_with(format.extension);
    });
    return found == stillFormats.end() ? nullptr : found;
}

Pieces encodeStill(const Picture& picture, std::string_view name, int threads) {
    if (stillFormat(name) == nullptr) {
        throw Error("a picture's name must end in .png, .jpg or .webp");
    }
    Pieces pieces;
    withThreads(threads, [&] { pieces = stillFormat(name)->encode(picture); });
    return pieces;
}

} // namespace

Picture overBlack(const Picture& picture) {
    if (Image(picture).opaque()) {
        return picture;
    }
    const Buffer<Rgba> pixels(picture.pixels.size());
    std::ranges::transform(picture.pixels, pixels.begin(), [](Rgba pixel) {
        return Rgba((glm::uvec3(pixel) * unsigned{pixel.a} + 127U) / 255U, 255);
    });
    return {picture.size, pixels.share()};
}

} // namespace output

bool canSavePicture(const std::filesystem::path& path) {
    return output::stillFormat(path.native()) != nullptr;
}

void savePicture(const Picture& picture, const std::filesystem::path& path, int threads) {
    const auto pieces =
        io::blaming(path, [&] { return output::encodeStill(picture, path.native(), threads); });
    saveFile(std::vector<std::span<const std::byte>>(pieces.begin(), pieces.end()), path);
}

std::vector<std::byte> encodePicture(const Picture& picture, std::string_view extension,
                                     int threads) {
    std::vector<std::byte> file;
    for (const auto& piece : output::encodeStill(picture, extension, threads)) {
        file.append_range(piece);
    }
    return file;
}

} // namespace lamina
