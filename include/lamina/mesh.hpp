#pragma once

#include <lamina/array.hpp>
#include <lamina/box.hpp>
#include <lamina/image.hpp>

#include <glm/glm.hpp>

#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace lamina {

/// How a point of a surface finds its texel. UV (0,0) is the image's bottom left corner.
struct Sampling {
    int uvSet = 0;
    /// Multiplies (u, v, 1).
    glm::mat3 uvTransform{1};
    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
    Filter filter = Filter::Linear;
};

struct Texture {
    Image image;
    Sampling sampling = {};
};

/// The look that a file gives to some of its faces.
struct Material {
    std::string name = {};
    /// sRGB-encoded. A colour map or vertex colours take its place.
    std::optional<glm::vec3> color = {};
    float opacity = 1;
    std::optional<Texture> colorMap = {};
    /// Multiplies opacity: by its alpha, or by its grey value if it is opaque.
    std::optional<Texture> alphaMap = {};
    /// In tangent space, green towards growing v. Applied to lit surfaces.
    std::optional<Texture> normalMap = {};
    float normalScale = 1;
    /// Its red channel darkens lit surfaces.
    std::optional<Texture> occlusionMap = {};
    /// Whether the alpha of the colour map and of vertex colours counts.
    bool useAlpha = true;
    /// Points with less alpha are holes, and the others are solid.
    std::optional<float> alphaCutoff = {};
    /// The file asks for no lighting.
    bool unlit = false;
};

/// Values at face corners.
template <class T> struct Attribute {
    Array<T> values = {};
    /// Three indices into `values` for each triangle. If empty, each position has its own value.
    Array<glm::uvec3> corners = {};
};

/// A run of triangles, or of points, with one material.
struct Part {
    std::size_t first = 0;
    std::size_t count = 0;
    std::size_t material = 0;
    std::string name = {};
};

/// A mesh without triangles is a cloud of its positions.
struct MeshData {
    /// Added to every position, so that floats stay exact far from zero.
    glm::dvec3 origin{0};
    Array<glm::vec3> positions = {};
    Array<glm::uvec3> triangles = {};
    std::vector<Attribute<glm::vec2>> uvSets = {};
    /// Derived from the faces if absent. A zero normal means "the face's own".
    Attribute<glm::vec3> normals = {};
    Attribute<Rgba> colors = {};
    /// One plain material if empty.
    std::vector<Material> materials = {};
    /// They cover the mesh in order. One part with material 0 if empty.
    std::vector<Part> parts = {};

    bool isPointCloud() const { return triangles.empty(); }
    std::size_t primitiveCount() const {
        return isPointCloud() ? positions.size() : triangles.size();
    }
    /// The indices that `attribute` uses for each triangle.
    template <class T> const Array<glm::uvec3>& cornersOf(const Attribute<T>& attribute) const {
        return attribute.corners.empty() ? triangles : attribute.corners;
    }
};

/// Checked, shared and immutable mesh data.
class Mesh {
public:
    /// Throws Error if an index is out of range or a position in use is not finite.
    explicit Mesh(MeshData data);

    const MeshData& operator*() const { return *data_; }
    const MeshData* operator->() const { return data_.get(); }

    /// The box around the positions in use, after `transform`.
    Box bounds(const glm::dmat4& transform = glm::dmat4(1)) const;
    /// The distinct colour images in use, in the order of their materials.
    std::vector<Image> atlases() const;

    /// The same for all copies of one mesh, and for nothing else while one of them lives.
    const void* identity() const { return data_.get(); }

private:
    std::shared_ptr<const MeshData> data_;
    Box bounds_;
};

} // namespace lamina
