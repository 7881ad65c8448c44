#pragma once

#include "io/file.hpp"

#include <functional>

namespace lamina::io {

struct PngShape {
    std::size_t width;
    std::size_t height;
    /// 1 to 4.
    std::size_t pixelBytes;
};

/// Calls `take(y, bytes)` for each row of a PNG file that is not interlaced. The PNG libraries
/// inflate with zlib, which takes several times as long.
void readPngRows(const Bytes& file, PngShape shape,
                 const std::function<void(std::size_t, const std::uint8_t*)>& take);

} // namespace lamina::io
