#include "io/surface/vrml_solids.hpp"

#include <glm/geometric.hpp>

#include <numbers>

namespace lamina::io {
namespace {

constexpr unsigned segments = 48;

struct Vertex {
    glm::dvec3 position;
    glm::dvec3 normal;
    glm::dvec2 uv;
};

class Solid {
public:
    /// Adds a grid of quads over the unit square, whose corners `vertexAt` places.
    void addPatch(unsigned columns, unsigned rows,
                  const std::function<Vertex(glm::dvec2)>& vertexAt) {
        for (unsigned row = 0; row <= rows; ++row) {
            for (unsigned column = 0; column <= columns; ++column) {
                const auto here = static_cast<unsigned>(positions_.size());
                const Vertex vertex = vertexAt(glm::dvec2(column, row) / glm::dvec2(columns, rows));
                positions_.emplace_back(vertex.position);
                normals_.emplace_back(vertex.normal);
                uvs_.emplace_back(vertex.uv);
                if (row > 0 && column > 0) {
                    addTriangle({here - columns - 2, here - columns - 1, here});
                    addTriangle({here - columns - 2, here, here - 1});
                }
            }
        }
    }

    MeshData finish() {
        if (triangles_.empty()) {
            return {};
        }
        return {.positions = std::move(positions_),
                .triangles = std::move(triangles_),
                .uvSets = {{std::move(uvs_)}},
                .normals = {std::move(normals_)}};
    }

private:
    /// At a pole, half of a quad is empty.
    void addTriangle(glm::uvec3 t) {
        if (positions_[t.x] != positions_[t.y] && positions_[t.y] != positions_[t.z]) {
            triangles_.push_back(t);
        }
    }

    std::vector<glm::vec3> positions_;
    std::vector<glm::vec3> normals_;
    std::vector<glm::vec2> uvs_;
    std::vector<glm::uvec3> triangles_;
};

/// Textures wrap counter-clockwise, seen from above, and start at the back.
glm::dvec3 outwards(double u) {
    const double angle = 2 * std::numbers::pi * u;
    return {-std::sin(angle), 0, -std::cos(angle)};
}

void addBox(Solid& solid, glm::dvec3 size) {
    using Axes = std::pair<glm::dvec3, glm::dvec3>;
    constexpr glm::dvec3 x(1, 0, 0);
    constexpr glm::dvec3 y(0, 1, 0);
    constexpr glm::dvec3 z(0, 0, 1);
    for (const Axes& side : {Axes{x, y}, {-x, y}, {-z, y}, {z, y}, {x, -z}, {x, z}}) {
        const glm::dvec3 normal = glm::cross(side.first, side.second);
        solid.addPatch(1, 1, [&](glm::dvec2 uv) {
            const glm::dvec3 corner =
                0.5 * normal + (uv.x - 0.5) * side.first + (uv.y - 0.5) * side.second;
            return Vertex{size * corner, normal, uv};
        });
    }
}

void addSphere(Solid& solid, double radius) {
    solid.addPatch(segments, segments / 2, [&](glm::dvec2 uv) {
        const double height = -std::cos(std::numbers::pi * uv.y);
        const glm::dvec3 normal =
            std::sqrt(1 - (height * height)) * outwards(uv.x) + glm::dvec3(0, height, 0);
        return Vertex{radius * normal, normal, uv};
    });
}

/// A cylinder, or a cone if `topRadius` is zero.
void addTube(Solid& solid, const VrmlNode& node, double bottomRadius, double topRadius) {
    const double height = node.number("height", 2);
    if (node.flag("side", true)) {
        solid.addPatch(segments, 1, [&](glm::dvec2 uv) {
            const glm::dvec3 out = outwards(uv.x);
            return Vertex{glm::mix(bottomRadius, topRadius, uv.y) * out +
                              glm::dvec3(0, (uv.y - 0.5) * height, 0),
                          glm::normalize(height * out + glm::dvec3(0, bottomRadius - topRadius, 0)),
                          uv};
        });
    }
    for (const double up : {-1.0, 1.0}) {
        if (node.flag(up > 0 ? "top" : "bottom", true)) {
            solid.addPatch(segments, 1, [&](glm::dvec2 at) {
                const glm::dvec3 out = (up > 0 ? 1 - at.y : at.y) * outwards(at.x);
                return Vertex{(up > 0 ? topRadius : bottomRadius) * out +
                                  glm::dvec3(0, up * height / 2, 0),
                              {0, up, 0},
                              0.5 + 0.5 * glm::dvec2(out.x, -up * out.z)};
            });
        }
    }
}

} // namespace

std::optional<MeshData> vrmlSolid(const VrmlNode& node) {
    Solid solid;
    if (node.type == "Box") {
        addBox(solid, node.vector("size", 3, glm::dvec4(2)));
    } else if (node.type == "Sphere") {
        addSphere(solid, node.number("radius", 1));
    } else if (node.type == "Cylinder") {
        addTube(solid, node, node.number("radius", 1), node.number("radius", 1));
    } else if (node.type == "Cone") {
        addTube(solid, node, node.number("bottomRadius", 1), 0);
    } else {
        return std::nullopt;
    }
    return solid.finish();
}

} // namespace lamina::io
