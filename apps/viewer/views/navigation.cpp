#include "views/navigation.hpp"

#include "convert.hpp"

#include <algorithm>

namespace lamina::viewer {

Lens::Lens(const Camera& camera, glm::dvec2 size)
    : camera_(camera), eye_(camera.position.value()), focus_(camera.focalPoint.value()),
      size_(size) {
    const glm::dvec3 forward = glm::normalize(focus_ - eye_);
    const glm::dvec3 right = glm::normalize(glm::cross(forward, camera.viewUp.value()));
    axes_ = {right, glm::cross(forward, right), forward};
}

double Lens::pixelSizeAt(const glm::dvec3& world) const {
    const double depth = glm::dot((camera_.orthographic ? focus_ : world) - eye_, ahead());
    return 2 * depth * std::tan(glm::radians(camera_.viewAngle) / 2) / size_.y;
}

std::optional<QPointF> Lens::pixelOf(const glm::dvec3& world) const {
    const double pixelSize = pixelSizeAt(world);
    if (!(pixelSize > 0)) {
        return std::nullopt;
    }
    return toPoint(glm::dvec2(inView(world - eye_)) / pixelSize + size_ / 2.0);
}

glm::dvec3 Lens::worldAt(QPointF pixel, const glm::dvec3& reference) const {
    return eye_ + axes_ * glm::dvec3((toVector(pixel) - size_ / 2.0) * pixelSizeAt(reference),
                                     inView(reference - eye_).z);
}

Camera Lens::turned(QPointF drag, const glm::dvec3& up) const {
    const glm::dvec2 degrees = toVector(drag) * -240.0 / size_.y;
    const bool upsideDown = glm::dot(up, axes_[1]) > 1e-6;
    return orbited(orbited(camera_, axes_[0], degrees.y), upsideDown ? -up : up, degrees.x);
}

Camera Lens::shifted(const glm::dvec3& offset) const {
    Camera camera = camera_;
    camera.position = eye_ + offset;
    camera.focalPoint = focus_ + offset;
    return camera;
}

Camera Lens::panned(QPointF drag) const {
    return shifted(axes_ * glm::dvec3(toVector(drag) * -pixelSizeAt(focus_), 0));
}

Camera Lens::zoomed(double factor, const glm::dvec3& anchor) const {
    // Closer than this, the eye and the focal point would round to one place.
    const double finest = 1e-12 * (glm::length(eye_) + glm::length(focus_));
    if (factor > 1 && pixelSizeAt(focus_) < finest) {
        return camera_;
    }
    if (!camera_.orthographic) {
        Camera camera = camera_;
        camera.position = anchor + (eye_ - anchor) / factor;
        camera.focalPoint = anchor + (focus_ - anchor) / factor;
        return camera;
    }
    // The eye keeps its distance, or it would end up inside the data.
    constexpr double widestSlope = 10;
    const double slope = std::tan(glm::radians(camera_.viewAngle) / 2);
    factor = std::max(factor, slope / widestSlope);
    const glm::dvec2 aside(inView(anchor - focus_));
    Camera camera = shifted(axes_ * glm::dvec3(aside * (1 - 1 / factor), 0));
    camera.viewAngle = glm::degrees(2 * std::atan(slope / factor));
    return camera;
}

Camera Lens::centredOn(const glm::dvec3& pivot) const {
    Camera camera = shifted(pivot - focus_);
    if (!camera_.orthographic) {
        camera.position = pivot - ahead() * inView(pivot - eye_).z;
    }
    return camera;
}

} // namespace lamina::viewer
