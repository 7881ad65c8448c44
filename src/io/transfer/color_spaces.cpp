#include "io/transfer/color_spaces.hpp"

#include <glm/gtc/color_space.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace lamina::io {
namespace {

using glm::dvec3;
using std::numbers::pi;

/// From linear sRGB to XYZ over the D65 white.
constexpr glm::dmat3 toRelativeXyz({0.4124 / 0.9505, 0.2126, 0.0193 / 1.089},
                                   {0.3576 / 0.9505, 0.7152, 0.1192 / 1.089},
                                   {0.1805 / 0.9505, 0.0722, 0.9505 / 1.089});

dvec3 toLab(const dvec3& rgb) {
    const dvec3 xyz = toRelativeXyz * glm::convertSRGBToLinear(rgb);
    const dvec3 f = glm::mix(7.787 * xyz + 16.0 / 116, glm::pow(xyz, dvec3(1.0 / 3)),
                             glm::greaterThan(xyz, dvec3(0.008856)));
    return {(116 * f.y) - 16, 500 * (f.x - f.y), 200 * (f.y - f.z)};
}

dvec3 fromLab(const dvec3& lab) {
    const dvec3 f = (lab.x + 16) / 116 + dvec3(lab.y / 500, 0, -lab.z / 200);
    const dvec3 xyz =
        glm::mix((f - 16.0 / 116) / 7.787, f * f * f, glm::greaterThan(f * f * f, dvec3(0.008856)));
    return glm::convertLinearToSRGB(glm::inverse(toRelativeXyz) * xyz);
}

/// Lab in polar form: magnitude, saturation angle and hue angle.
dvec3 toMsh(const dvec3& rgb) {
    const dvec3 lab = toLab(rgb);
    const double magnitude = glm::length(lab);
    return {magnitude, magnitude > 1e-3 ? std::acos(std::min(1.0, lab.x / magnitude)) : 0,
            std::atan2(lab.z, lab.y)};
}

/// The hue for a grey of this magnitude that makes the way to `vivid` look even.
double hueForGrey(const dvec3& vivid, double magnitude) {
    if (vivid.x >= magnitude - 0.1) {
        return vivid.z;
    }
    const double spin = vivid.y * std::sqrt((magnitude * magnitude) - (vivid.x * vivid.x)) /
                        (vivid.x * std::sin(vivid.y));
    return vivid.z + (vivid.z > -0.3 * pi ? spin : -spin);
}

/// Moreland, "Diverging Color Maps for Scientific Visualization": unlike hues meet in white.
dvec3 mixDiverging(dvec3 from, dvec3 to, double share) {
    constexpr double grey = 0.05;
    if (from.y > grey && to.y > grey &&
        std::abs(std::remainder(from.z - to.z, 2 * pi)) > 0.33 * pi) {
        const dvec3 white(std::max({from.x, to.x, 88.0}), 0, 0);
        (share < 0.5 ? to : from) = white;
        share = share < 0.5 ? 2 * share : (2 * share) - 1;
    }
    if (from.y < grey && to.y > grey) {
        from.z = hueForGrey(to, from.x);
    } else if (to.y < grey && from.y > grey) {
        to.z = hueForGrey(from, to.x);
    }
    const dvec3 msh = glm::mix(from, to, share);
    return fromLab(msh.x * dvec3(std::cos(msh.y),
                                 std::sin(msh.y) * glm::dvec2(std::cos(msh.z), std::sin(msh.z))));
}

dvec3 toHsv(const dvec3& c) {
    const double value = std::max({c.r, c.g, c.b});
    const double spread = value - std::min({c.r, c.g, c.b});
    const int top = static_cast<int>(std::max_element(&c.r, &c.r + 3) - &c.r);
    const double hue =
        spread > 0 ? (top / 3.0) + ((c[(top + 1) % 3] - c[(top + 2) % 3]) / (6 * spread)) : 0;
    return {glm::fract(hue), value > 0 ? spread / value : 0, value};
}

dvec3 mixHsv(dvec3 from, dvec3 to, double share, bool wraps) {
    to.x = wraps ? from.x + std::remainder(to.x - from.x, 1.0) : to.x;
    const dvec3 hsv = glm::mix(from, to, share);
    const dvec3 pure =
        glm::clamp(glm::abs(6.0 * glm::fract(hsv.x + dvec3(0, 2, 1) / 3.0) - 3.0) - 1.0, 0.0, 1.0);
    return hsv.z * glm::mix(dvec3(1), pure, hsv.y);
}

} // namespace

dvec3 mixIn(ColorSpace space, const dvec3& a, const dvec3& b, double share) {
    switch (space) {
    case ColorSpace::Rgb: return glm::mix(a, b, share);
    case ColorSpace::Lab: return fromLab(glm::mix(toLab(a), toLab(b), share));
    case ColorSpace::Diverging: return mixDiverging(toMsh(a), toMsh(b), share);
    default: return mixHsv(toHsv(a), toHsv(b), share, space == ColorSpace::WrappedHsv);
    }
}

} // namespace lamina::io
