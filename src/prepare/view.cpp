#include "prepare/view.hpp"

#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

namespace lamina::prepare {

View View::of(const Camera& camera, glm::ivec2 size, const Box& content) {
    const glm::dvec3 eye = *camera.position;
    const double halfHeight = std::tan(glm::radians(camera.viewAngle) / 2) *
                              (camera.orthographic ? glm::distance(eye, *camera.focalPoint) : 1);
    View view;
    view.size = size;
    view.worldToView = glm::scale(glm::dmat4(1), {1, -1, -1}) *
                       glm::lookAt(eye, *camera.focalPoint, *camera.viewUp);
    view.orthographic = camera.orthographic;
    view.focalLength = size.y / (2 * halfHeight);
    view.center = glm::dvec2(size) / 2.0;

    const Box seen = content.transformed(view.worldToView);
    if (!seen.empty() && seen.high.z > 0) {
        const double margin = std::max(0.01 * glm::length(seen.size()), 1e-4 * seen.high.z);
        view.far = seen.high.z + margin;
        view.near = std::max(seen.low.z - margin, camera.orthographic ? 0 : 1e-6 * view.far);
    }
    return view;
}

glm::dmat4 View::viewToClip() const {
    const glm::dvec4 w = orthographic ? glm::dvec4(0, 0, 0, 1) : glm::dvec4(0, 0, 1, 0);
    const glm::dvec4 closeness =
        orthographic ? glm::dvec4(0, 0, -1, far) / (far - near) : glm::dvec4(0, 0, 0, near);
    return glm::transpose(glm::dmat4(glm::dvec4(focalLength, 0, 0, 0) + center.x * w,
                                     glm::dvec4(0, focalLength, 0, 0) + center.y * w, closeness,
                                     w));
}

glm::dmat3 View::rayOrigins() const {
    const double step = pixelSize(near);
    return {{step, 0, 0}, {0, step, 0}, {-center * step, near}};
}

glm::dmat3 View::rayDirections() const {
    return orthographic ? glm::dmat3({0, 0, 0}, {0, 0, 0}, {0, 0, 1}) : rayOrigins() / near;
}

glm::vec3 View::depthTerms() const {
    return orthographic ? glm::dvec3(0, near - far, far - near) : glm::dvec3(near, 0, -near);
}

glm::vec2 View::slackTerms() const {
    const double slack = 0.1 / focalLength;
    return orthographic ? glm::dvec2(1, -std::max(1e-6, slack / (far - near)))
                        : glm::dvec2(1 - std::max(1e-6, slack), 0);
}

Footprint footprintOf(glm::vec3 center, glm::vec3 halfSize, const glm::mat4& toClip) {
    const glm::vec4 middle = toClip * glm::vec4(center, 1);
    const glm::mat3x4 edges(toClip[0] * halfSize.x, toClip[1] * halfSize.y, toClip[2] * halfSize.z);
    const glm::vec4 reach = glm::abs(edges[0]) + glm::abs(edges[1]) + glm::abs(edges[2]);
    constexpr float endless = 1e30F;
    if (middle.z - reach.z > middle.w + reach.w) {
        return {glm::vec2(endless), glm::vec2(-endless), 0};
    }
    const float nearestW = middle.w - reach.w;
    if (nearestW <= 0) {
        return {glm::vec2(-endless), glm::vec2(endless), endless};
    }
    const glm::vec2 pixel = glm::vec2(middle) / middle.w;
    glm::vec2 spread(0);
    for (int axis = 0; axis < 3; ++axis) {
        spread += glm::abs(glm::vec2(edges[axis]) - pixel * edges[axis].w);
    }
    // The margins cover rounding, which differs from that of the triangles inside.
    spread = spread / nearestW + 0.25F + 1e-5F * glm::abs(pixel);
    return {pixel - spread, pixel + spread, (middle.z + reach.z) / nearestW * 1.0001F};
}

} // namespace lamina::prepare
