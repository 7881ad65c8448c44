#pragma once

#include "prepare/clusters.hpp"

namespace lamina::prepare {

/// A mesh with what the back ends derive from it.
struct PreparedMesh : Clusters {
    explicit PreparedMesh(Mesh source);

    /// Makes sure that `normals` is set, unless this is a point cloud without any.
    void requireNormals();

    Mesh mesh;
    Attribute<glm::vec3> normals;
    /// Whether the vertex colours vary as a photo does, and so already hold light.
    bool photoColors = false;
    bool opaqueColors = true;
    /// For a point cloud, about how far its points are apart.
    double pointSpacing = 0;
};

} // namespace lamina::prepare
