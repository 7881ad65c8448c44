#pragma once

#include "prepare/uniforms.hpp"

namespace lamina::cpu {

/// The draws of one pass as seen in one view, with their primitives numbered from 1.
struct SurfaceJob {
    struct Item {
        const prepare::Draw* draw;
        prepare::SurfaceUniforms uniforms;
    };
    struct ClusterEntry {
        std::int32_t item;
        std::int32_t firstPrimitive;
    };

    SurfaceJob(std::span<const prepare::Draw> draws, const prepare::Plan& plan,
               const prepare::View& seenIn);

    static std::int32_t firstIdOf(std::size_t cluster) {
        return static_cast<std::int32_t>(cluster * prepare::clusterSize) + 1;
    }

    const prepare::View* view;
    prepare::RayUniforms rays;
    glm::vec3 light;
    float levelBias;
    std::vector<Item> items;
    /// The clusters of all items, one after another.
    std::vector<ClusterEntry> entries;
    std::vector<const prepare::Cluster*> clusters;
};

} // namespace lamina::cpu
