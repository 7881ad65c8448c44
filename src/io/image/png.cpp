#include "io/image/png.hpp"

#include "io/gzip.hpp"
#include "io/image/png_rows.hpp"

#include <lamina/error.hpp>

#include <spng.h>

#include <format>

namespace lamina::io {
namespace {

using Context = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

void checkPng(int status) {
    if (status != 0) {
        throw Error(std::format("bad PNG data: {}", status == SPNG_IO_EOF ? "the file is cut short"
                                                                          : spng_strerror(status)));
    }
}

Context openPng(const Bytes& bytes) {
    // Each chunk's CRC already guards the data.
    Context context(spng_ctx_new(SPNG_CTX_IGNORE_ADLER32), spng_ctx_free);
    checkPng(spng_set_png_buffer(context.get(), bytes.data(), bytes.size()));
    return context;
}

void decodeAny(const Bytes& bytes, std::span<std::byte> target, int format, int flags) {
    checkPng(spng_decode_image(openPng(bytes).get(), target.data(), target.size(), format, flags));
    releasePages(bytes);
}

void decodeGrey(const Bytes& bytes, const spng_ihdr& header, std::span<std::byte> target) {
    if (header.interlace_method != 0) {
        decodeAny(bytes, target, SPNG_FMT_PNG, 0);
        return;
    }
    const PngShape shape{header.width, header.height, header.bit_depth / 8U};
    readPngRows(bytes, shape, [&](std::size_t y, const std::uint8_t* row) {
        const std::size_t length = shape.width * shape.pixelBytes;
        std::byte* out = &target[y * length];
        if (shape.pixelBytes == 1) {
            std::memcpy(out, row, length);
        }
        for (std::size_t i = 0; i < length && shape.pixelBytes == 2; i += 2) {
            out[i] = std::byte{row[i + 1]};
            out[i + 1] = std::byte{row[i]};
        }
    });
}

bool isPlainRgb(const Bytes& bytes, const spng_ihdr& header) {
    spng_trns clearColor{};
    return header.color_type == SPNG_COLOR_TYPE_TRUECOLOR &&
           spng_get_trns(openPng(bytes).get(), &clearColor) != 0;
}

void decodeRgba(const Bytes& bytes, const spng_ihdr& header, bool rgb, std::span<Rgba> pixels) {
    if (header.interlace_method != 0 || header.bit_depth != 8 ||
        (!rgb && header.color_type != SPNG_COLOR_TYPE_TRUECOLOR_ALPHA)) {
        decodeAny(bytes, std::as_writable_bytes(pixels), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
        return;
    }
    const std::size_t width = header.width;
    readPngRows(bytes, {width, header.height, rgb ? 3U : 4U},
                [&](std::size_t y, const std::uint8_t* row) {
                    Rgba* out = &pixels[y * width];
                    if (rgb) {
                        std::transform(reinterpret_cast<const glm::u8vec3*>(row),
                                       reinterpret_cast<const glm::u8vec3*>(row) + width, out,
                                       [](glm::u8vec3 color) { return Rgba(color, 255); });
                    } else {
                        std::memcpy(out, row, 4 * width);
                    }
                });
}

} // namespace

ImageHeader readPng(const Bytes& bytes) {
    spng_ihdr header{};
    checkPng(spng_get_ihdr(openPng(bytes).get(), &header));
    checkExpansion(bytes.size(),
                   static_cast<double>(header.width) * header.height * header.bit_depth / 8);
    const glm::ivec2 size(header.width, header.height);
    checkImageSize(size);
    const bool rgb = isPlainRgb(bytes, header);
    ImageHeader image{size, [=](int) {
                          const Buffer<Rgba> pixels = pixelBuffer(size);
                          decodeRgba(bytes, header, rgb, pixels);
                          return Picture{size, pixels.share()};
                      }};
    image.withoutAlpha = rgb;
    if (header.color_type == SPNG_COLOR_TYPE_GRAYSCALE && header.bit_depth >= 8) {
        image.valueType = header.bit_depth == 8 ? VoxelType::UInt8 : VoxelType::UInt16;
        image.decodeValues = [=](std::span<std::byte> target) {
            decodeGrey(bytes, header, target);
        };
    }
    return image;
}

} // namespace lamina::io
