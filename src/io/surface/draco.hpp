#pragma once

#include "io/surface/gltf_data.hpp"

namespace lamina::io {

struct DracoMesh {
    std::vector<glm::uvec3> triangles;
    /// By their unique id.
    std::map<std::size_t, GltfElements> attributes;
};

/// Throws Error.
DracoMesh decodeDraco(const Bytes& packed);

} // namespace lamina::io
