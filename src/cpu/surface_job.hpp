#pragma once

#include "prepare/draw_order.hpp"

namespace lamina::cpu {

/// The clusters of one pass, with their primitives numbered from 1.
struct SurfaceJob : prepare::ClusterList {
    SurfaceJob(std::span<const prepare::Draw> draws, const prepare::Plan& plan,
               const prepare::View& seenIn)
        : ClusterList(draws, plan, seenIn), rays(seenIn), light(plan.light),
          levelBias(plan.levelBias) {}

    static std::int32_t firstIdOf(std::size_t cluster) {
        return static_cast<std::int32_t>(cluster * prepare::clusterSize) + 1;
    }

    prepare::RayUniforms rays;
    glm::vec3 light;
    float levelBias;
};

} // namespace lamina::cpu
