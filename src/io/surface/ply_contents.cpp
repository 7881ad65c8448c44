#include "io/surface/ply_contents.hpp"

#include "io/surface/ply_colors.hpp"
#include "io/surface/polygon.hpp"
#include "io/surface/vertices.hpp"

#include <lamina/error.hpp>

#include <format>

namespace lamina::io {
namespace {

class PlyGatherer {
public:
    PlyGatherer(std::string_view file, const PlyHeader& header, const Reading& reading)
        : header_(&header), records_(file, header), reading_(&reading) {}

    PlyContents gather() {
        readVertices();
        readFaces();
        readStrips();
        readArtecTextures();
        recutConcave(polygons_, positions_.values,
                     std::array<std::span<glm::uvec3>, 3>{triangles_, uvCorners_, colorCorners_});
        MeshData mesh{.origin = positions_.origin,
                      .positions = std::move(positions_.values),
                      .triangles = std::move(triangles_),
                      .normals = {std::move(normals_)},
                      .colors = {std::move(colors_), std::move(colorCorners_)}};
        if (!uvs_.empty()) {
            mesh.uvSets.push_back({std::move(uvs_), std::move(uvCorners_)});
        }
        return {std::move(mesh), std::move(runs_)};
    }

private:
    PlyTable table(std::string_view name) const { return {*header_, records_, name}; }

    static std::uint32_t checked(double index, std::size_t count, const PlyTable& table,
                                 std::size_t record, const char* what) {
        if (!(index >= 0 && index < static_cast<double>(count))) [[unlikely]] {
            table.fail(record, std::format("a face uses {} {:.15g}, but there are only {}", what,
                                           index, count));
        }
        return static_cast<std::uint32_t>(index);
    }

    /// MeshLab numbers the texture of an untextured face -1.
    std::uint32_t materialOf(double texture, const PlyTable& table, std::size_t record) const {
        constexpr std::size_t mostUnnamed = 65536;
        const std::size_t named = header_->textures.size();
        return texture < 0 ? 0
                           : 1 + checked(texture, named > 0 ? named : mostUnnamed, table, record,
                                         "texture");
    }

    /// Gives `material` to the triangles up to `end` that have none yet.
    void extendRuns(std::size_t end, std::uint32_t material) {
        const std::uint32_t first = runs_.empty() ? 0 : runs_.back().first + runs_.back().count;
        if (end > first && (runs_.empty() || runs_.back().material != material)) {
            runs_.push_back({.first = first, .material = material});
        }
        if (end > first) {
            runs_.back().count = static_cast<std::uint32_t>(end) - runs_.back().first;
        }
    }

    void readVertices() {
        PlyTable vertices = table("vertex");
        const std::array at{vertices.scalar("x"), vertices.scalar("y"), vertices.scalar("z")};
        if (vertices.count() == 0 || !at[0] || !at[1] || !at[2]) {
            throw Error("it has no vertices with x, y and z");
        }
        const std::array normal{vertices.scalar("nx normal_x"), vertices.scalar("ny normal_y"),
                                vertices.scalar("nz normal_z")};
        const auto u = vertices.scalar("u s texture_u texture_s");
        const auto v = vertices.scalar("v t texture_v texture_t");
        const auto texture = vertices.scalar("texnumber");
        PlyColors colors(vertices);
        std::vector<glm::dvec3> points;
        vertices.read(*reading_, [&](std::size_t count) {
            const double growth =
                static_cast<double>(vertices.count()) / static_cast<double>(count);
            const auto gather = [&](const std::array<PlyTable::Column, 3>& columns) {
                const std::array axes{vertices[columns[0]], vertices[columns[1]],
                                      vertices[columns[2]]};
                points.resize(count);
                for (std::size_t i = 0; i < count; ++i) {
                    points[i] = {axes[0][i], axes[1][i], axes[2][i]};
                }
            };
            gather(at);
            positions_.append(points, growth);
            if (normal[0] && normal[1] && normal[2]) {
                gather(normal);
                makeRoom(normals_, count, growth);
                normals_.append_range(points);
            }
            for (std::size_t i = 0; i < count && u && v; ++i) {
                uvs_.emplace_back(vertices[u][i], vertices[v][i]);
            }
            for (std::size_t i = 0; i < count && texture; ++i) {
                vertexMaterials_.push_back(materialOf(vertices[texture][i], vertices, i));
            }
            colors.take(count);
        });
        colors_ = colors.finish();
    }

    void readFaces() {
        PlyTable faces = table("face");
        const auto indices = faces.list("vertex_indices vertex_index vertex_ids");
        if (faces.count() > 0 && !indices) {
            throw Error("its faces have no list named vertex_indices");
        }
        const auto cornerUvs = faces.count() > 0 ? faces.list("texcoord") : std::nullopt;
        const auto texture = faces.scalar("texnumber");
        PlyColors colors(faces);
        // MeshLab writes both kinds of colour, and fills the unused one with a single tone.
        const bool ownColors =
            colors.present() &&
            std::ranges::adjacent_find(colors_, std::not_equal_to()) == colors_.end();
        makeRoom(triangles_, faces.count(), 0);
        if (cornerUvs) {
            uvs_.clear();
            makeRoom(uvs_, 3 * faces.count(), 0);
            makeRoom(uvCorners_, faces.count(), 0);
        }
        std::uint32_t face = 0;
        faces.read(*reading_, [&](std::size_t count) {
            const double* index = faces[indices].data();
            const double* uv = cornerUvs ? faces[cornerUvs].data() : nullptr;
            for (std::size_t i = 0; i < count; ++i, ++face) {
                const std::uint32_t corners = faces.lengths(indices)[i];
                addFace(faces, i, {index, corners});
                index += corners;
                std::uint32_t material =
                    texture ? materialOf(faces[texture][i], faces, i) : lastMaterial();
                if (cornerUvs) {
                    const std::uint32_t length = faces.lengths(cornerUvs)[i];
                    addCornerUvs(faces, i, {uv, length}, corners);
                    uv += length;
                    material = length == 0 ? 0 : material;
                }
                if (ownColors) {
                    colorCorners_.resize(triangles_.size(), glm::uvec3(face));
                }
                extendRuns(triangles_.size(), material);
            }
            colors.take(ownColors ? count : 0);
        });
        keepFaceColors(colors.finish());
    }

    void addFace(const PlyTable& faces, std::size_t record, std::span<const double> indices) {
        if (indices.size() > 3) {
            polygons_.push_back({static_cast<std::uint32_t>(triangles_.size()),
                                 static_cast<std::uint32_t>(indices.size())});
        }
        appendFan(triangles_, indices.size(), [&](std::size_t k) {
            return checked(indices[k], positions_.values.size(), faces, record, "vertex");
        });
    }

    void addCornerUvs(const PlyTable& faces, std::size_t record, std::span<const double> numbers,
                      std::size_t corners) {
        if (!numbers.empty() && numbers.size() != 2 * corners) {
            faces.fail(record,
                       std::format("a face has {} corners, but {} numbers in its texcoord list",
                                   corners, numbers.size()));
        }
        appendFan(uvCorners_, corners, [first = uvs_.size()](std::size_t k) { return first + k; });
        for (std::size_t k = 0; k < corners; ++k) {
            uvs_.push_back(numbers.empty() ? glm::vec2(0)
                                           : glm::vec2(numbers[2 * k], numbers[(2 * k) + 1]));
        }
    }

    void keepFaceColors(std::vector<Rgba> colors) {
        const bool varied = std::ranges::adjacent_find(colors, std::not_equal_to()) != colors.end();
        if (!colorCorners_.empty() && (varied || colors_.empty())) {
            colors_ = std::move(colors);
        } else {
            colorCorners_.clear();
        }
    }

    /// For the last triangle, if it does not name its own texture.
    std::uint32_t lastMaterial() const {
        return vertexMaterials_.empty() || triangles_.empty()
                   ? 1
                   : vertexMaterials_[triangles_.back().x];
    }

    void readStrips() {
        PlyTable strips = table("tristrips");
        const auto indices = strips.list("vertex_indices vertex_index");
        if (!indices) {
            return;
        }
        std::vector<std::uint32_t> strip;
        strips.read(*reading_, [&](std::size_t count) {
            const double* index = strips[indices].data();
            for (std::size_t i = 0; i < count; ++i) {
                for (std::uint32_t left = strips.lengths(indices)[i]; left > 0; --left, ++index) {
                    if (*index != -1) {
                        strip.push_back(
                            checked(*index, positions_.values.size(), strips, i, "vertex"));
                    }
                    if (*index == -1 || left == 1) {
                        appendStrip<std::uint32_t>(triangles_, strip);
                        extendRuns(triangles_.size(), uvCorners_.empty() ? lastMaterial() : 0);
                        strip.clear();
                    }
                }
            }
        });
        for (auto* corners : {&uvCorners_, &colorCorners_}) {
            corners->resize(corners->empty() ? 0 : triangles_.size(), glm::uvec3(0));
        }
    }

    /// Artec keeps UVs in two more elements, with v from the top. `tn` is the triangle and `tx` its
    /// texture.
    void readArtecTextures() {
        PlyTable vertices = table("multi_texture_vertex");
        PlyTable faces = table("multi_texture_face");
        const auto u = vertices.scalar("u");
        const auto v = vertices.scalar("v");
        const auto texture = faces.scalar("tx");
        const auto triangle = faces.scalar("tn");
        const auto indices = faces.list("texture_vertex_indices");
        if (!u || !v || !texture || !triangle || !indices || vertices.count() == 0 ||
            triangles_.empty()) {
            return;
        }
        uvs_.clear();
        vertices.read(*reading_, [&](std::size_t count) {
            for (std::size_t i = 0; i < count; ++i) {
                uvs_.emplace_back(vertices[u][i], 1 - vertices[v][i]);
            }
        });
        uvCorners_.assign(triangles_.size(), glm::uvec3(0));
        std::vector<std::uint32_t> materials(triangles_.size());
        faces.read(*reading_, [&](std::size_t count) {
            for (std::size_t i = 0; i < count; ++i) {
                if (faces.lengths(indices)[i] != 3 || !polygons_.empty()) {
                    faces.fail(i, "multi_texture_face is only read for triangles");
                }
                const auto at =
                    checked(faces[triangle][i], triangles_.size(), faces, i, "triangle");
                materials[at] = materialOf(faces[texture][i], faces, i);
                for (int k = 0; k < 3; ++k) {
                    uvCorners_[at][k] = checked(faces[indices][(3 * i) + k], uvs_.size(), faces, i,
                                                "texture coordinate");
                }
            }
        });
        runs_ = splitRuns(runs_, [&](const FaceRun&, std::uint32_t at) { return materials[at]; });
    }

    const PlyHeader* header_;
    PlyRecords records_;
    const Reading* reading_;
    Positions positions_;
    std::vector<glm::vec3> normals_;
    std::vector<glm::vec2> uvs_;
    std::vector<Rgba> colors_;
    std::vector<std::uint32_t> vertexMaterials_;
    std::vector<glm::uvec3> triangles_;
    std::vector<glm::uvec3> uvCorners_;
    std::vector<glm::uvec3> colorCorners_;
    std::vector<Polygon> polygons_;
    std::vector<FaceRun> runs_;
};

} // namespace

PlyContents readPlyContents(std::string_view file, const PlyHeader& header,
                            const Reading& reading) {
    return PlyGatherer(file, header, reading).gather();
}

} // namespace lamina::io
