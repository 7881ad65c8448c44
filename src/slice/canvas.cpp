#include "slice/canvas.hpp"

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>

namespace lamina::slice {
namespace {

void layOver(Rgba& pixel, Rgba color) {
    if (color.a == 255) {
        pixel = color;
    } else if (color.a != 0) {
        const float own = color.a;
        const float behind = static_cast<float>(pixel.a) * (1 - (own / 255));
        pixel = Rgba((glm::vec3(color) * own + glm::vec3(pixel) * behind) / (own + behind) + 0.5F,
                     own + behind + 0.5F);
    }
}

} // namespace

Canvas::Canvas(glm::ivec2 size, Rgba background)
    : size_(size),
      pixels_(static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y), background) {}

void Canvas::paint(const Picture& picture, glm::ivec2 corner) {
    for (int y = 0; y < picture.size.y; ++y) {
        Rgba* row = &pixels_[(static_cast<std::size_t>(corner.y + y) * size_.x) + corner.x];
        for (int x = 0; x < picture.size.x; ++x) {
            layOver(row[x], picture.at(x, y));
        }
    }
}

void Canvas::stroke(const std::vector<Segment>& segments, double width, Rgba color) {
    // Each pixel is painted once, by its nearest segment, so that joints are no darker.
    std::vector<std::pair<std::size_t, std::uint8_t>> touched;
    const double reach = (width / 2) + 0.5;
    for (const Segment& segment : segments) {
        const glm::dvec2 from(segment.x, segment.y);
        const glm::dvec2 along = glm::dvec2(segment.z, segment.w) - from;
        const glm::ivec2 low(
            glm::clamp(glm::min(from, from + along) - reach, glm::dvec2(0), glm::dvec2(size_)));
        const glm::ivec2 end(glm::clamp(glm::max(from, from + along) + reach + 1.0, glm::dvec2(0),
                                        glm::dvec2(size_)));
        for (int y = low.y; y < end.y; ++y) {
            for (int x = low.x; x < end.x; ++x) {
                const glm::dvec2 offset = glm::dvec2(x, y) + 0.5 - from;
                const double share = std::clamp(
                    glm::dot(offset, along) / std::max(glm::dot(along, along), 1e-12), 0.0, 1.0);
                if (const double cover = std::min(reach - glm::length(offset - along * share), 1.0);
                    cover > 0) {
                    touched.emplace_back((static_cast<std::size_t>(y) * size_.x) + x,
                                         std::lround(cover * color.a));
                }
            }
        }
    }
    std::ranges::sort(touched);
    for (std::size_t i = 0; i < touched.size(); ++i) {
        if (i + 1 == touched.size() || touched[i + 1].first != touched[i].first) {
            layOver(pixels_[touched[i].first], {color.r, color.g, color.b, touched[i].second});
        }
    }
}

} // namespace lamina::slice
