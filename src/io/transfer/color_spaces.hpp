#pragma once

#include <glm/glm.hpp>

namespace lamina::io {

/// The spaces in which VTK's colour maps interpolate.
enum class ColorSpace { Rgb, Hsv, WrappedHsv, Lab, Diverging };

/// The sRGB colour at `share` of the way from `a` to `b`.
glm::dvec3 mixIn(ColorSpace space, const glm::dvec3& a, const glm::dvec3& b, double share);

} // namespace lamina::io
