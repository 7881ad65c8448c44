#include "cpu/surface_job.hpp"

#include <lamina/error.hpp>

namespace lamina::cpu {

SurfaceJob::SurfaceJob(std::span<const prepare::Draw> draws, const prepare::Plan& plan,
                       const prepare::View& seenIn)
    : view(&seenIn), rays(seenIn), light(plan.light), levelBias(plan.levelBias) {
    for (const prepare::Draw& draw : draws) {
        for (const prepare::Cluster& cluster : draw.clusters) {
            entries.push_back({static_cast<std::int32_t>(items.size()),
                               static_cast<std::int32_t>(cluster.first)});
            clusters.push_back(&cluster);
        }
        items.push_back({&draw, {draw, plan, seenIn}});
    }
    if (clusters.size() >= INT32_MAX / prepare::clusterSize) {
        throw Error("a scene may have at most 2 billion faces");
    }
}

} // namespace lamina::cpu
