#pragma once

#include <lamina/image.hpp>

#include <vector>

namespace lamina::slice {

/// From (x, y) to (z, w), in pixels.
using Segment = glm::dvec4;

/// A picture that is being put together.
class Canvas {
public:
    Canvas(glm::ivec2 size, Rgba background);

    /// Lays `picture` over the canvas, with its top left pixel at `corner`.
    void paint(const Picture& picture, glm::ivec2 corner = {0, 0});
    /// Draws smooth lines with round ends.
    void stroke(const std::vector<Segment>& segments, double width, Rgba color);

    Picture finish() && { return {size_, std::move(pixels_)}; }

private:
    glm::ivec2 size_;
    std::vector<Rgba> pixels_;
};

} // namespace lamina::slice
