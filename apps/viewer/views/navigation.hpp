#pragma once

#include <lamina/camera.hpp>

#include <QPointF>

namespace lamina::viewer {

/// A fitted camera behind a view of some size: where things appear, and how the mouse moves it.
class Lens {
public:
    Lens(const Camera& camera, glm::dvec2 size);

    /// Nothing for a point behind the eye.
    std::optional<QPointF> pixelOf(const glm::dvec3& world) const;
    /// The point under `pixel` that is as far ahead as `reference`.
    glm::dvec3 worldAt(QPointF pixel, const glm::dvec3& reference) const;
    /// A direction along the picture's right, its down, and away from the eye.
    glm::dvec3 inView(const glm::dvec3& direction) const { return direction * axes_; }
    glm::dvec3 ahead() const { return axes_[2]; }

    /// Sideways drags go around `up`, so that what stands upright stays so.
    Camera turned(QPointF drag, const glm::dvec3& up) const;
    Camera panned(QPointF drag) const;
    /// Larger by `factor`, with `anchor` staying at its pixel.
    Camera zoomed(double factor, const glm::dvec3& anchor) const;
    /// Slid sideways to face `pivot`, which becomes the focal point.
    Camera centredOn(const glm::dvec3& pivot) const;

private:
    double pixelSizeAt(const glm::dvec3& world) const;
    Camera shifted(const glm::dvec3& offset) const;

    Camera camera_;
    glm::dvec3 eye_;
    glm::dvec3 focus_;
    glm::dvec2 size_;
    glm::dmat3 axes_;
};

} // namespace lamina::viewer
