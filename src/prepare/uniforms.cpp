#include "prepare/uniforms.hpp"

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <cmath>

namespace lamina::prepare {

RayUniforms::RayUniforms(const View& view)
    : origins(view.rayOrigins()), directions(view.rayDirections()), depthTerms(view.depthTerms()),
      slackTerms(view.slackTerms()) {}

SurfaceUniforms::SurfaceUniforms(const Draw& draw, const Plan& plan, const View& view) {
    const glm::dmat4 matrix = view.worldToView * draw.toWorld;
    const glm::dmat3 inverse = glm::inverse(glm::dmat3(matrix));
    const double scale = std::cbrt(std::abs(glm::determinant(matrix)));
    toClip = view.viewToClip() * matrix;
    toView = glm::dmat4x3(matrix);
    normalToView = glm::transpose(inverse) * scale;
    objectLight = glm::normalize(inverse * glm::dvec3(plan.light));
    pointSize = static_cast<float>(draw.mesh->pointSpacing * scale * view.focalLength);
    depthCue = glm::dvec2(1, -view.near) / (view.far - view.near);
}

VolumeUniforms::VolumeUniforms(const VolumeDraw& draw, const View& view)
    : low(draw.box.low), high(draw.box.high),
      extinctionUnit(static_cast<float>(draw.table->extinctionUnit / draw.scale)),
      unitDistance(static_cast<float>(draw.table->unitDistance * draw.scale)),
      step(static_cast<float>(draw.step)) {
    const glm::dmat4 toIndex = glm::inverse(view.worldToView * draw.indexToWorld);
    glm::dmat3 start = glm::dmat3(toIndex) * view.rayOrigins();
    start[2] += glm::dvec3(toIndex[3]);
    origins = start;
    directions = glm::dmat3(toIndex) * view.rayDirections();
    const double meanEdge = draw.scale * glm::dot(draw.volume().spacing(), glm::dvec3(1)) / 3;
    gradientToView = glm::transpose(glm::dmat3(toIndex)) * (meanEdge / 2);
    const VolumeShading shading =
        draw.table->shading.enabled ? draw.table->shading : VolumeShading();
    phong = {shading.ambient, shading.diffuse, shading.specular, shading.specularPower};
}

} // namespace lamina::prepare
