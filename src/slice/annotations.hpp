#pragma once

#include "slice/canvas.hpp"

#include <lamina/slice.hpp>

namespace lamina::slice {

/// Draws the anatomical direction of each side, and a scale bar.
void annotate(Canvas& canvas, const SliceFrame& frame);

} // namespace lamina::slice
