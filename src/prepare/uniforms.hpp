#pragma once

#include "prepare/plan.hpp"

// The single-precision constants that both back ends shade with, for one view.
namespace lamina::prepare {

struct RayUniforms {
    explicit RayUniforms(const View& view);

    /// See the View's functions of these names.
    glm::mat3 origins;
    glm::mat3 directions;
    glm::vec3 depthTerms;
    glm::vec2 slackTerms;
};

struct SurfaceUniforms {
    SurfaceUniforms(const Draw& draw, const Plan& plan, const View& view);

    glm::mat4 toClip;
    glm::mat4x3 toView;
    glm::mat3 normalToView;
    /// The direction to the light in the mesh's own space.
    glm::vec3 objectLight;
    /// A point's width in pixels, times its clip w.
    float pointSize;
    /// Points without normals are dimmed from (0) at the nearest z to (1) at the furthest:
    /// z times the first, plus the second.
    glm::vec2 depthCue;
};

struct VolumeUniforms {
    VolumeUniforms(const VolumeDraw& draw, const View& view);

    /// As the View's, in voxel indices.
    glm::mat3 origins;
    glm::mat3 directions;
    /// Takes central differences to the change across one mean voxel edge, in view space.
    glm::mat3 gradientToView;
    glm::vec3 low;
    glm::vec3 high;
    /// What 1 in the table's sums is, as extinction for each world unit.
    float extinctionUnit;
    /// The function's unit distance in world units.
    float unitDistance;
    float step;
    /// Ambient, diffuse, specular, and specular power.
    glm::vec4 phong;
};

} // namespace lamina::prepare
