#pragma once

#include "io/surface/gltf_data.hpp"

namespace lamina::io {

/// glTF's factors and vertex colours are linear light. Alpha is left as it is.
glm::dvec4 encodeSrgb(glm::dvec4 linear);

struct GltfMaterial {
    Material material;
    /// Linear. It multiplies vertex colours.
    glm::dvec3 tint{1};
};

/// A glTF file's materials, each read when it is first used. They expect UVs with v turned over.
class GltfMaterials {
public:
    GltfMaterials(GltfData& data, Reading& reading) : data_(&data), reading_(&reading) {}

    /// An absent index gives the default material.
    const GltfMaterial& operator[](const Json& index);
    std::size_t usedCount() const { return materials_.size(); }

private:
    GltfMaterial read(const Json& source);
    std::optional<Texture> texture(const Json& use);
    std::optional<Image> image(const Json& index);

    GltfData* data_;
    Reading* reading_;
    std::map<std::size_t, GltfMaterial> materials_;
    std::map<std::size_t, std::optional<Image>> images_;
};

} // namespace lamina::io
