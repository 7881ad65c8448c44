#include "prepare/culling.hpp"

#include <glm/geometric.hpp>

namespace lamina::prepare {

std::optional<SeenCluster> seeCluster(const Cluster& cluster, const SurfaceUniforms& uniforms,
                                      const View& view) {
    SeenCluster seen{footprintOf(cluster.center, cluster.halfSize, uniforms.toClip), false};
    if (uniforms.pointSize > 0) {
        constexpr float widestPoint = 9;
        seen.footprint.low -= widestPoint / 2;
        seen.footprint.high += widestPoint / 2;
    }
    for (const glm::vec4& cut : view.cuts) {
        const glm::vec4 plane = glm::vec3(cut) * uniforms.toView + glm::vec4(0, 0, 0, cut.w);
        const float middle = glm::dot(plane, glm::vec4(cluster.center, 1));
        const float reach = glm::dot(glm::abs(glm::vec3(plane)), cluster.halfSize);
        if (middle + reach < 0) {
            return std::nullopt;
        }
        seen.cut = seen.cut || middle - reach < 0;
    }
    return seen.footprint.touches(view.size) ? std::optional(seen) : std::nullopt;
}

} // namespace lamina::prepare
