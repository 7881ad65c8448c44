#include <lamina/animation.hpp>

#include "slice/framed_box.hpp"

#include <algorithm>
#include <cmath>

namespace lamina {
namespace {

glm::dvec3 towardsEye(const Camera& fitted) {
    return glm::normalize(fitted.position.value() - fitted.focalPoint.value());
}

/// The scene's camera, with its direction stated as azimuth and elevation even where the renderer
/// chose one itself, as it does for flat data.
Camera withStatedAngles(Renderer& renderer, Scene scene, const Camera& fitted) {
    Camera stated = scene.camera;
    if (stated.azimuth != 0 || stated.elevation != 0) {
        return stated;
    }
    const glm::dvec3 up = glm::normalize(stated.viewUp.value_or(scene.upDirection()));
    const auto rightOf = [](const Camera& c) { return glm::cross(*c.viewUp, towardsEye(c)); };
    const auto rise = [&](const Camera& c) {
        return std::asin(std::clamp(glm::dot(towardsEye(c), up), -1.0, 1.0));
    };
    scene.camera.azimuth = 360;
    const Camera front = renderer.fittedCamera(scene);
    stated.azimuth =
        glm::degrees(std::atan2(glm::dot(glm::cross(rightOf(front), rightOf(fitted)), up),
                                glm::dot(rightOf(front), rightOf(fitted))));
    stated.elevation = glm::degrees(rise(fitted) - rise(front));
    return stated;
}

/// Backs the fitted camera away until it frames the scene from every azimuth.
Camera fittedAllRound(Renderer& renderer, Scene scene, Camera fitted) {
    // Between these, the outline grows by less than the margin that every fit leaves.
    constexpr int directions = 24;
    scene.camera = withStatedAngles(renderer, scene, fitted);
    scene.camera.azimuth = std::remainder(scene.camera.azimuth, 360) + 360;
    double distance = 0;
    double halfHeight = 0;
    for (int i = 0; i < directions; ++i) {
        scene.camera.azimuth += 360.0 / directions;
        const Camera camera = renderer.fittedCamera(scene);
        const double away = glm::distance(*camera.position, *camera.focalPoint);
        distance = std::max(distance, away);
        halfHeight = std::max(halfHeight, away * std::tan(glm::radians(camera.viewAngle) / 2));
    }
    fitted.position = *fitted.focalPoint + towardsEye(fitted) * distance;
    fitted.viewAngle = glm::degrees(2 * std::atan(halfHeight / distance));
    return fitted;
}

/// How far what a slice frames reaches along a unit vector.
glm::dvec2 reachAlong(const Scene& scene, const glm::dvec3& direction) {
    const glm::dmat4 toDepth(glm::transpose(glm::dmat3(direction, direction, direction)));
    const Box box = slice::framedBox(scene, toDepth);
    return box.empty() ? glm::dvec2(0) : glm::dvec2(box.low.x, box.high.x);
}

} // namespace

glm::dvec3 turntableAxis(const Scene& scene) {
    return scene.up.value_or(scene.camera.viewUp.value_or(scene.upDirection()));
}

Animation turntable(Renderer& renderer, Scene scene, int frames) {
    const glm::dvec3 axis = turntableAxis(scene);
    const Camera fitted = renderer.fittedCamera(scene);
    scene.camera = scene.camera.position ? fitted : fittedAllRound(renderer, scene, fitted);
    return {frames, [=, &renderer](int frame, const std::stop_token& stop) {
                Scene turned = scene;
                turned.camera = orbited(scene.camera, axis, 360.0 * frame / frames);
                return renderer.render(turned, stop);
            }};
}

Animation sweep(Renderer& renderer, Scene scene, Slice slice, int frames) {
    const glm::dvec3 center = sliceFrame(scene, slice).center;
    const glm::dvec3 start = slice.at.value_or(center);
    const glm::dvec3 normal = glm::normalize(slice.normal);
    const glm::dvec2 reach = reachAlong(scene, normal) - glm::dot(start, normal);
    return {
        frames, [=, &renderer, scene = std::move(scene)](int frame, const std::stop_token& stop) {
            // Rounding must not put the outermost slices outside the volume.
            constexpr double inset = 1e-5;
            const double share = frames == 1 ? 0.5 : frame / (frames - 1.0);
            Slice moved = slice;
            moved.at =
                start + normal * std::lerp(reach.x, reach.y, std::clamp(share, inset, 1 - inset));
            return renderSlice(renderer, scene, moved, stop);
        }};
}

} // namespace lamina
