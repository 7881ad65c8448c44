#pragma once

#include "cpu/frame.hpp"

#include <lamina/image.hpp>

#include <vector>

namespace lamina::cpu {

/// For each block of the frame, a bit for each pixel whose colours bend so sharply that more
/// samples would change them.
std::vector<std::uint16_t> findSharpPixels(const Rgba* picture, std::size_t pictureWidth,
                                           const Grid& grid);

} // namespace lamina::cpu
