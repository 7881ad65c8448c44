#include "io/image/png.hpp"

#include "io/gzip.hpp"

#include <lamina/error.hpp>

#include <fmt/core.h>
#include <spng.h>

namespace lamina::io {
namespace {

using Context = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

void checkPng(int status) {
    if (status != 0) {
        throw Error(fmt::format("bad PNG data: {}", status == SPNG_IO_EOF ? "the file is cut short"
                                                                          : spng_strerror(status)));
    }
}

Context openPng(const Bytes& bytes) {
    // Each chunk's CRC already guards the data.
    Context context(spng_ctx_new(SPNG_CTX_IGNORE_ADLER32), spng_ctx_free);
    checkPng(spng_set_png_buffer(context.get(), bytes.data(), bytes.size()));
    return context;
}

} // namespace

ImageHeader readPng(const Bytes& bytes) {
    spng_ihdr header{};
    checkPng(spng_get_ihdr(openPng(bytes).get(), &header));
    checkExpansion(bytes.size(),
                   static_cast<double>(header.width) * header.height * header.bit_depth / 8);
    const glm::ivec2 size(header.width, header.height);
    checkImageSize(size);
    const auto decode = [bytes](std::span<std::byte> target, int format, int flags) {
        checkPng(
            spng_decode_image(openPng(bytes).get(), target.data(), target.size(), format, flags));
        releasePages(bytes);
    };
    ImageHeader image{size, [=](int) {
                          const Buffer<Rgba> pixels = pixelBuffer(size);
                          decode(std::as_writable_bytes(pixels), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
                          return Picture{size, pixels.share()};
                      }};
    if (header.color_type == SPNG_COLOR_TYPE_GRAYSCALE && header.bit_depth >= 8) {
        image.valueType = header.bit_depth == 8 ? VoxelType::UInt8 : VoxelType::UInt16;
        image.decodeValues = [=](std::span<std::byte> target) { decode(target, SPNG_FMT_PNG, 0); };
    }
    return image;
}

} // namespace lamina::io
