#pragma once

#include "prepare/uniforms.hpp"

namespace lamina::prepare {

struct SeenCluster {
    Footprint footprint;
    /// Whether a cutting plane passes through it.
    bool cut;
};

/// Nothing if the cluster is outside the frame or cut away.
std::optional<SeenCluster> seeCluster(const Cluster& cluster, const SurfaceUniforms& uniforms,
                                      const View& view);

} // namespace lamina::prepare
