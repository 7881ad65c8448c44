#pragma once

#include <glm/glm.hpp>

#include <optional>

namespace lamina {

/// Where the picture is taken from. Whatever is not set is fitted to the scene. Angles are degrees.
struct Camera {
    std::optional<glm::dvec3> position = {};
    std::optional<glm::dvec3> focalPoint = {};
    std::optional<glm::dvec3> viewUp = {};
    /// Vertical. An orthographic view is as tall as this angle is at the focal point.
    double viewAngle = 30;
    /// Moves the camera to its right around the focal point.
    double azimuth = 0;
    /// Then moves it upwards around the focal point.
    double elevation = 0;
    /// 2 shows everything twice as large.
    double zoom = 1;
    bool orthographic = false;
};

/// A fitted camera, carried around `axis` through its focal point, counter-clockwise from above.
Camera orbited(const Camera& camera, const glm::dvec3& axis, double degrees);

} // namespace lamina
