#include "prepare/clusters.hpp"

#include "base/parallel.hpp"

#include <glm/geometric.hpp>

#include <cmath>

namespace lamina::prepare {
namespace {

template <class Vector> float squaredPerimeter(const Vector& a, const Vector& b, const Vector& c) {
    const Vector ab = b - a;
    const Vector bc = c - b;
    const Vector ca = a - c;
    return glm::dot(ab, ab) + glm::dot(bc, bc) + glm::dot(ca, ca);
}

void measure(const MeshData& mesh, Cluster& cluster) {
    glm::vec3 low(std::numeric_limits<float>::max());
    glm::vec3 high = -low;
    const bool mapped =
        !mesh.isPointCloud() && !mesh.uvSets.empty() && !mesh.uvSets[0].values.empty();
    double size = 0;
    double stretch = 0;
    for (std::uint32_t i = cluster.first; i < cluster.first + cluster.count; ++i) {
        const glm::uvec3 corners = mesh.isPointCloud() ? glm::uvec3(i) : mesh.triangles[i];
        const glm::vec3& a = mesh.positions[corners.x];
        const glm::vec3& b = mesh.positions[corners.y];
        const glm::vec3& c = mesh.positions[corners.z];
        low = glm::min(low, glm::min(a, glm::min(b, c)));
        high = glm::max(high, glm::max(a, glm::max(b, c)));
        if (mapped) {
            const auto& uvs = mesh.uvSets[0].values;
            const glm::uvec3 at = mesh.cornersOf(mesh.uvSets[0])[i];
            const double length = squaredPerimeter(a, b, c);
            size += length;
            stretch +=
                length * length / (squaredPerimeter(uvs[at.x], uvs[at.y], uvs[at.z]) + 1e-30);
        }
    }
    cluster.center = 0.5F * low + 0.5F * high;
    cluster.halfSize = glm::max(high - cluster.center, cluster.center - low);
    cluster.uvDensity = stretch > 0 ? static_cast<float>(std::sqrt(size / stretch)) : 0;
}

} // namespace

Clusters makeClusters(const MeshData& mesh) {
    Clusters result;
    for (auto part = mesh.parts.begin(); part != mesh.parts.end();) {
        Batch batch{part->material, result.clusters.size(), 0};
        const auto first = static_cast<std::uint32_t>(part->first);
        std::uint32_t end = first;
        for (; part != mesh.parts.end() && part->material == batch.material; ++part) {
            end += static_cast<std::uint32_t>(part->count);
        }
        for (std::uint32_t at = first; at < end; at += clusterSize, ++batch.clusterCount) {
            result.clusters.push_back({at, std::min(clusterSize, end - at), {}, {}, 0});
        }
        result.batches.push_back(batch);
    }
    parallelRuns(result.clusters.size(), 128, [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) {
            measure(mesh, result.clusters[i]);
        }
    });
    return result;
}

} // namespace lamina::prepare
