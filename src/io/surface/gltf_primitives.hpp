#pragma once

#include "io/surface/draco.hpp"
#include "io/surface/gltf_materials.hpp"

namespace lamina::io {

/// Turns a glTF file's primitives into meshes. Those that name the same accessors share them.
class GltfPrimitives {
public:
    GltfPrimitives(GltfData& data, Reading& reading);

    /// Nothing for lines and for an empty primitive.
    std::optional<Mesh> meshOf(const Json& primitive);
    std::size_t materialCount() const { return materials_.usedCount(); }

private:
    GltfElements attribute(const Json& primitive, const std::string& name);
    const MeshData& verticesOf(const Json& primitive, glm::dvec3 tint);
    Array<glm::uvec3> facesOf(const Json& primitive, std::size_t mode, std::size_t vertices);

    GltfData* data_;
    Json root_;
    GltfMaterials materials_;
    Reading* reading_;
    /// By bufferView.
    std::map<std::size_t, DracoMesh> draco_;
    std::map<std::pair<std::string, std::size_t>, MeshData> vertices_;
};

} // namespace lamina::io
