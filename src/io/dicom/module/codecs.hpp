#pragma once

#include <span>

namespace lamina::io {

struct FrameShape {
    std::size_t columns;
    std::size_t rows;
    std::size_t samples;
};

/// Fills `target` with interleaved samples of the width that its size implies. Throws Error.
void decodeJpeg2000(std::span<const std::byte> packed, FrameShape shape,
                    std::span<std::byte> target);
void decodeRunLength(std::span<const std::byte> packed, FrameShape shape,
                     std::span<std::byte> target);

/// The same, but returns whether the samples came out in planes.
bool decodeJpegLs(std::span<const std::byte> packed, FrameShape shape, std::span<std::byte> target);

} // namespace lamina::io
