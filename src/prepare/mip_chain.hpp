#pragma once

#include <lamina/image.hpp>

#include <vector>

namespace lamina::prepare {

/// An image's mip levels, from the finest that a view has needed down to one pixel.
struct MipChain {
    /// Holds `level` and all coarser ones, and finer ones if they cost nothing.
    MipChain(const Image& image, int level);

    /// How many times the image was halved to give `levels[0]`.
    int base = 0;
    std::vector<Picture> levels;
    bool opaque = true;
};

} // namespace lamina::prepare
