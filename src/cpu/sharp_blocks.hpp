#pragma once

#include "cpu/frame.hpp"

#include <lamina/image.hpp>

#include <vector>

namespace lamina::cpu {

/// For each block of the frame, 1 if its colours bend so sharply that more samples would change
/// them.
std::vector<std::uint8_t> findSharpBlocks(const Rgba* picture, std::size_t pictureWidth,
                                          const Grid& grid);

} // namespace lamina::cpu
