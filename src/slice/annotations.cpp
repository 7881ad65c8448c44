#include "slice/annotations.hpp"

#include "base/text.hpp"

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>
#include <format>
#include <map>

namespace lamina::slice {
namespace {

/// The strokes of the few characters in use, as points "xy" on a grid whose capitals are 6 wide
/// and 9 high. 'u' is the micro sign.
std::string_view strokesOf(char character) {
    static const std::map<char, std::string_view> glyphs{{'L', "000959"},
                                                         {'R', "0900405162544505 3569"},
                                                         {'A', "093069 1656"},
                                                         {'P', "0900405162544505"},
                                                         {'S', "6140201102132445566758492908"},
                                                         {'I', "3039 1050 1959"},
                                                         {'0', "20405162675849291807021120"},
                                                         {'1', "123039"},
                                                         {'2', "02112040516263540969"},
                                                         {'5', "6010044455666758491908"},
                                                         {'m', "0309 0413233439 3443536469"},
                                                         {'n', "1319 1423435459"},
                                                         {'u', "131< 18294958 5359"}};
    const auto glyph = glyphs.find(character);
    return glyph == glyphs.end() ? "" : glyph->second;
}

void write(std::vector<Segment>& segments, std::string_view text, glm::dvec2 middle,
           double height) {
    constexpr double advance = 8.5;
    const double unit = height / 9;
    glm::dvec2 corner =
        middle - unit * glm::dvec2((advance * static_cast<double>(text.size())) - 2.5, 9) / 2.0;
    for (const char character : text) {
        for (const std::string_view line : words(strokesOf(character))) {
            const auto point = [&](std::size_t i) {
                return corner + unit * glm::dvec2(line[i] - '0', line[i + 1] - '0');
            };
            for (std::size_t i = 0; i + 3 < line.size(); i += 2) {
                segments.emplace_back(point(i), point(i + 2));
            }
        }
        corner.x += advance * unit;
    }
}

/// Such as "L", or "LP" for an oblique direction, with the larger share first.
std::string lettersFor(glm::dvec3 direction) {
    std::array<int, 3> axes{0, 1, 2};
    std::ranges::stable_sort(axes, std::greater(),
                             [&](int axis) { return std::abs(direction[axis]); });
    std::string letters;
    for (const int axis : axes) {
        if (std::abs(direction[axis]) > 0.25) {
            letters += std::string_view(direction[axis] > 0 ? "LPS" : "RAI")[axis];
        }
    }
    return letters;
}

/// The largest of 1, 2, 5, 10, 20... that is at most `limit`.
double roundLength(double limit) {
    const double power = std::pow(10, std::floor(std::log10(limit)));
    const double twice = limit >= 2 * power ? 2 : 1;
    return power * (limit >= 5 * power ? 5 : twice);
}

std::string lengthLabel(double millimetres) {
    if (millimetres < 0.9e-3) {
        return std::format("{:.0f} nm", millimetres * 1e6);
    }
    return millimetres < 0.9 ? std::format("{:.0f} um", millimetres * 1e3)
                             : std::format("{:.0f} mm", millimetres);
}

} // namespace

void annotate(Canvas& canvas, const SliceFrame& frame) {
    const glm::dvec2 size = frame.size;
    const double height = std::max(9.0, std::min(size.x, size.y) / 40);
    std::vector<Segment> segments;
    for (const glm::dvec2 side :
         {glm::dvec2(1, 0), glm::dvec2(-1, 0), glm::dvec2(0, 1), glm::dvec2(0, -1)}) {
        const std::string letters = lettersFor(frame.right * side.x + frame.down * side.y);
        const glm::dvec2 inset =
            height * glm::dvec2(0.7 + (0.5 * static_cast<double>(letters.size())), 1.2);
        write(segments, letters, size / 2.0 + side * (size / 2.0 - inset), height);
    }
    if (const double length = roundLength(frame.pixelSize * size.x / 4); length >= 1e-6) {
        const glm::dvec2 right = glm::round(size - 1.2 * height);
        const glm::dvec2 left = right - glm::dvec2(length / frame.pixelSize, 0);
        const glm::dvec2 tick(0, height / 3);
        segments.insert(segments.end(),
                        {{left, right}, {left, left - tick}, {right, right - tick}});
        write(segments, lengthLabel(length), (left + right) / 2.0 - glm::dvec2(0, height),
              0.8 * height);
    }
    // A dark rim keeps them legible on bright tissue.
    const double pen = std::max(1.2, height / 9);
    canvas.stroke(segments, (1.5 * pen) + 1.5, {0, 0, 0, 190});
    canvas.stroke(segments, pen, {255, 226, 140, 255});
}

} // namespace lamina::slice
