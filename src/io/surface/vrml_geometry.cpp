#include "io/surface/vrml_geometry.hpp"

#include "io/surface/polygon.hpp"
#include "io/surface/vertices.hpp"
#include "io/surface/vrml_solids.hpp"

#include <algorithm>
#include <format>
#include <utility>

namespace lamina::io {
namespace {

/// Calls `take` with a pointer to each group of `width` numbers, and gathers what it returns.
template <class T, class Take>
std::vector<T> gather(const VrmlNode& node, std::string_view field, std::size_t width,
                      const Take& take) {
    std::vector<T> values;
    node.groups(field, width, [&](std::span<const double> numbers, double growth) {
        makeRoom(values, numbers.size() / width, growth);
        for (std::size_t i = 0; i < numbers.size(); i += width) {
            values.push_back(take(&numbers[i]));
        }
    });
    return values;
}

/// The faces of an IndexedFaceSet, from which all its index arrays take their shape.
class Faces {
public:
    explicit Faces(const VrmlNode& node) : node_(&node), coordIndex_(node.indices("coordIndex")) {
        forEach([&](std::size_t, std::size_t, std::size_t corners) {
            if (corners > 3) {
                polygons_.push_back({static_cast<std::uint32_t>(triangleCount_),
                                     static_cast<std::uint32_t>(corners)});
            }
            triangleCount_ += std::max<std::size_t>(corners, 2) - 2;
        });
    }

    bool empty() const { return triangleCount_ == 0; }
    std::span<const Polygon> polygons() const { return polygons_; }

    /// The indices into `count` values. Without its `own`, a corner takes its vertex's or its
    /// face's.
    std::vector<glm::uvec3> corners(std::span<const std::int32_t> own, bool perVertex,
                                    std::size_t count, std::string_view what) const {
        const std::span<const std::int32_t> indices = own.empty() && perVertex ? coordIndex_ : own;
        std::vector<glm::uvec3> triangles;
        makeRoom(triangles, triangleCount_, 0);
        forEach([&](std::size_t face, std::size_t first, std::size_t corners) {
            appendFan(triangles, corners, [&](std::size_t k) {
                const std::size_t at = perVertex ? first + k : face;
                if (!indices.empty() && at >= indices.size()) {
                    node_->fail(std::format("face {} has no {} index", face, what));
                }
                const auto index = indices.empty() ? static_cast<std::int64_t>(at) : indices[at];
                if (index < 0 || std::cmp_greater_equal(index, count)) {
                    node_->fail(std::format("face {} uses {} {}, but there are only {}", face, what,
                                            index, count));
                }
                return index;
            });
        });
        return triangles;
    }

    /// Empty if there are no values, or if they belong to the vertices one by one.
    std::vector<glm::uvec3> attribute(std::string_view indexField, bool perVertex,
                                      std::size_t count, std::size_t vertices,
                                      std::string_view what) const {
        const auto own = count == 0 ? std::vector<std::int32_t>() : node_->indices(indexField);
        if (count == 0 || (perVertex && count == vertices && (own.empty() || own == coordIndex_))) {
            return {};
        }
        return corners(own, perVertex, count, what);
    }

private:
    /// Calls `visit(face, first, corners)`.
    template <class Visit> void forEach(const Visit& visit) const {
        std::size_t face = 0;
        for (std::size_t first = 0, end = 0; first < coordIndex_.size(); first = ++end) {
            while (end < coordIndex_.size() && coordIndex_[end] >= 0) {
                ++end;
            }
            if (end > first) {
                visit(face++, first, end - first);
            }
        }
    }

    const VrmlNode* node_;
    std::vector<std::int32_t> coordIndex_;
    std::vector<Polygon> polygons_;
    std::size_t triangleCount_ = 0;
};

/// u runs along the longest side of the box around the points, and v along the next.
std::vector<glm::vec2> defaultUvs(std::span<const glm::vec3> positions) {
    Box box;
    for (const glm::vec3& position : positions) {
        box.include(position);
    }
    const glm::dvec3 size = box.size();
    std::array axes{0, 1, 2};
    std::ranges::stable_sort(axes, [&](int a, int b) { return size[a] > size[b]; });
    std::vector<glm::vec2> uvs;
    for (const glm::vec3& position : positions) {
        const glm::dvec3 share = (glm::dvec3(position) - box.low) / std::max(size[axes[0]], 1e-30);
        uvs.emplace_back(share[axes[0]], share[axes[1]]);
    }
    return uvs;
}

} // namespace

const MeshData& VrmlGeometry::arrayOf(const VrmlNode& node, std::string_view field) {
    const VrmlNode* source = node.child(field);
    const auto [known, isNew] = arrays_.try_emplace({source, field});
    MeshData& array = known->second;
    if (!isNew || source == nullptr) {
        return array;
    }
    const auto triple = [](const double* v) { return glm::dvec3(v[0], v[1], v[2]); };
    if (field == "coord") {
        Positions positions;
        source->groups("point", 3, [&](std::span<const double> numbers, double growth) {
            positions.append(
                {reinterpret_cast<const glm::dvec3*>(numbers.data()), numbers.size() / 3}, growth);
        });
        array = {.origin = positions.origin, .positions = std::move(positions.values)};
    } else if (field == "normal") {
        array.normals.values = gather<glm::vec3>(*source, "vector", 3, triple);
    } else if (field == "color") {
        array.colors.values = gather<Rgba>(*source, "color", 3,
                                           [&](const double* v) { return toRgba({triple(v), 1}); });
    } else if (auto uvs = gather<glm::vec2>(*source, "point", 2,
                                            [](const double* v) { return glm::vec2(v[0], v[1]); });
               !uvs.empty()) {
        array.uvSets.push_back({std::move(uvs)});
    }
    return array;
}

MeshData VrmlGeometry::faceSet(const VrmlNode& node) {
    const Faces faces(node);
    if (faces.empty() || node.child("coord") == nullptr) {
        return {};
    }
    MeshData mesh = arrayOf(node, "coord");
    mesh.uvSets = arrayOf(node, "texCoord").uvSets;
    mesh.normals = arrayOf(node, "normal").normals;
    mesh.colors = arrayOf(node, "color").colors;
    const std::size_t vertices = mesh.positions.size();
    auto triangles = faces.corners({}, true, vertices, "vertex");
    auto uvs = faces.attribute("texCoordIndex", true,
                               mesh.uvSets.empty() ? 0 : mesh.uvSets[0].values.size(), vertices,
                               "texture coordinate");
    auto normals = faces.attribute("normalIndex", node.flag("normalPerVertex", true),
                                   mesh.normals.values.size(), vertices, "normal");
    auto colors = faces.attribute("colorIndex", node.flag("colorPerVertex", true),
                                  mesh.colors.values.size(), vertices, "colour");
    recutConcave(faces.polygons(), mesh.positions,
                 std::array<std::span<glm::uvec3>, 4>{triangles, uvs, normals, colors});
    mesh.triangles = std::move(triangles);
    mesh.normals.corners = std::move(normals);
    mesh.colors.corners = std::move(colors);
    if (!mesh.uvSets.empty()) {
        mesh.uvSets[0].corners = std::move(uvs);
    }
    return mesh;
}

MeshData VrmlGeometry::pointSet(const VrmlNode& node) {
    MeshData cloud = arrayOf(node, "coord");
    const Array<Rgba>& colors = arrayOf(node, "color").colors.values;
    cloud.colors.values = colors.slice(0, std::min(colors.size(), cloud.positions.size()));
    dropUnmeasuredPoints(cloud);
    return cloud;
}

std::optional<MeshData> VrmlGeometry::meshOf(const VrmlNode& node, bool textured) {
    const auto [known, isNew] = meshes_.try_emplace(&node);
    std::optional<MeshData>& mesh = known->second;
    if (isNew && node.type == "IndexedFaceSet") {
        mesh = faceSet(node);
    } else if (isNew) {
        mesh = node.type == "PointSet" ? pointSet(node) : vrmlSolid(node);
    }
    if (mesh && textured && mesh->uvSets.empty() && !mesh->isPointCloud()) {
        MeshData& shared = arrays_[{node.child("coord"), "default texCoord"}];
        if (shared.uvSets.empty()) {
            shared.uvSets.push_back({defaultUvs(mesh->positions)});
        }
        mesh->uvSets = shared.uvSets;
    }
    return mesh;
}

} // namespace lamina::io
