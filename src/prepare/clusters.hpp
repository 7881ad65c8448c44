#pragma once

#include <lamina/mesh.hpp>

#include <cstdint>
#include <vector>

namespace lamina::prepare {

inline constexpr std::uint32_t clusterSize = 128;

/// A short run of a mesh's triangles or points, in the file's order. Scanners write neighbours
/// together, so sorting would cost more than it gains.
struct Cluster {
    std::uint32_t first;
    std::uint32_t count;
    glm::vec3 center;
    glm::vec3 halfSize;
    /// UV units of set 0 for each unit of length, leaning towards its most stretched faces.
    float uvDensity;
};

/// Consecutive faces with one material.
struct Batch {
    std::size_t material;
    std::size_t firstCluster;
    std::size_t clusterCount;
};

struct Clusters {
    std::vector<Cluster> clusters;
    std::vector<Batch> batches;
};

Clusters makeClusters(const MeshData& mesh);

} // namespace lamina::prepare
