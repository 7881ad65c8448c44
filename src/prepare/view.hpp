#pragma once

#include <lamina/box.hpp>
#include <lamina/camera.hpp>

#include <glm/mat3x3.hpp>

#include <vector>

namespace lamina::prepare {

/// The part of the screen that a box may cover.
struct Footprint {
    /// In pixels, not limited to the frame.
    glm::vec2 low;
    glm::vec2 high;
    /// The closeness of its nearest point; above 1 if the near plane cuts it.
    float closeness;

    bool touches(glm::ivec2 frame) const {
        return high.x >= 0 && high.y >= 0 && low.x <= static_cast<float>(frame.x) &&
               low.y <= static_cast<float>(frame.y);
    }
};

/// A camera's mapping to one frame of pixels.
///
/// View space has x to the right, y down and z away from the eye, which is its origin. Doubles end
/// here: all that follows is relative to the eye. Pixel centres lie at half-integers.
/// Depth is kept as *closeness*, which is 1 at the near plane, falls towards 0, and is linear
/// across a triangle on the screen.
struct View {
    glm::ivec2 size{0};
    glm::dmat4 worldToView{1};
    bool orthographic = false;
    /// Pixels for each unit at z = 1, or at any z if orthographic.
    double focalLength = 1;
    /// Where the view's axis meets the frame.
    glm::dvec2 center{0};
    double near = 1;
    double far = 2;
    /// In view space. Each keeps the points p with dot(plane, (p, 1)) >= 0.
    std::vector<glm::vec4> cuts;

    /// `camera` has all its fields set. The depth range is fitted around `content`.
    static View of(const Camera& camera, glm::ivec2 size, const Box& content);

    /// Gives (pixel x, pixel y, closeness, 1) times w.
    glm::dmat4 viewToClip() const;

    /// A pixel's ray starts on the near plane at `rayOrigins() * (x, y, 1)`, and moves by
    /// `rayDirections() * (x, y, 1)` for each unit of z.
    glm::dmat3 rayOrigins() const;
    glm::dmat3 rayDirections() const;

    /// (a, b, c) such that a / closeness + b * closeness + c is the z beyond the near plane.
    glm::vec3 depthTerms() const;
    /// (a, b) such that a * closeness + b lies a tenth of a pixel further away. Surfaces that
    /// close count as equally deep, whatever rounding did to them.
    glm::vec2 slackTerms() const;

    /// The size of a pixel at depth z.
    double pixelSize(double z) const { return (orthographic ? 1 : z) / focalLength; }
};

/// `toClip` takes the box's coordinates to those of `View::viewToClip`.
Footprint footprintOf(glm::vec3 center, glm::vec3 halfSize, const glm::mat4& toClip);

} // namespace lamina::prepare
