#pragma once

#include "prepare/charts.hpp"

namespace lamina::prepare {

/// An image's mip levels, from the finest that a view has needed down to one pixel.
struct MipChain {
    /// Holds `level` and all coarser ones, and finer ones if they cost nothing. Given all
    /// the faces that read the image, it keeps the filler between their charts out of the levels.
    MipChain(const Image& image, int level, std::span<const ChartFaces> faces);

    /// How many times the image was halved to give `levels[0]`.
    int base = 0;
    std::vector<Picture> levels;
    bool opaque = true;
};

} // namespace lamina::prepare
