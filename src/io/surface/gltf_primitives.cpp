#include "io/surface/gltf_primitives.hpp"

#include "io/surface/polygon.hpp"
#include "io/surface/texture_list.hpp"
#include "io/surface/vertices.hpp"

#include <format>
#include <numeric>

namespace lamina::io {
namespace {

enum Mode : std::size_t { Points = 0, Triangles = 4, Strip = 5, Fan = 6 };

Json dracoOf(const Json& primitive) {
    return primitive["extensions"]["KHR_draco_mesh_compression"];
}

Array<glm::uvec3> trianglesOf(std::vector<std::uint32_t> indices, std::size_t mode) {
    if (mode == Triangles) {
        const auto owner = std::make_shared<const std::vector<std::uint32_t>>(std::move(indices));
        return {{reinterpret_cast<const glm::uvec3*>(owner->data()), owner->size() / 3}, owner};
    }
    std::vector<glm::uvec3> triangles;
    if (mode == Strip) {
        appendStrip<std::uint32_t>(triangles, indices);
    } else {
        appendFan(triangles, indices.size(), [&](std::size_t k) { return indices[k]; });
    }
    return triangles;
}

std::vector<Rgba> colorsOf(GltfElements elements, glm::dvec3 tint) {
    elements.normalized = true;
    const std::vector<glm::vec4> linear = elements.as<glm::vec4>();
    std::vector<Rgba> colors(linear.size());
    parallelRuns(colors.size(), 1 << 14, [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) {
            colors[i] = toRgba(encodeSrgb(glm::dvec4(linear[i]) * glm::dvec4(tint, 1)));
        }
    });
    return colors;
}

std::vector<glm::vec2> uvsOf(const GltfElements& elements) {
    std::vector<glm::vec2> uvs = elements.as<glm::vec2>();
    for (glm::vec2& uv : uvs) {
        uv.y = 1 - uv.y;
    }
    return uvs;
}

} // namespace

GltfPrimitives::GltfPrimitives(GltfData& data, Reading& reading)
    : data_(&data), root_(data.root()), materials_(data, reading), reading_(&reading) {
    // All Draco data is decoded ahead, so that all cores can share the work.
    std::vector<std::pair<DracoMesh*, Bytes>> jobs;
    for (const Json& mesh : root_["meshes"].items()) {
        for (const Json& primitive : mesh["primitives"].items()) {
            const Json view = dracoOf(primitive)["bufferView"];
            if (view && !draco_.contains(view.whole())) {
                jobs.emplace_back(&draco_[view.whole()], data_->view(view));
            }
        }
    }
    parallelFor(jobs.size(), [&](std::size_t i) { *jobs[i].first = decodeDraco(jobs[i].second); });
}

GltfElements GltfPrimitives::attribute(const Json& primitive, const std::string& name) {
    const Json accessor = primitive["attributes"][name];
    const Json id = dracoOf(primitive)["attributes"][name];
    if (!id) {
        return data_->accessor(accessor);
    }
    const auto& all = draco_[dracoOf(primitive)["bufferView"].whole()].attributes;
    if (!all.contains(id.whole())) {
        id.fail("is not in the Draco data");
    }
    GltfElements elements = all.at(id.whole());
    elements.normalized = root_["accessors"].at(accessor)["normalized"].flag();
    data_->charge(elements.bytes.size());
    return elements;
}

const MeshData& GltfPrimitives::verticesOf(const Json& primitive, glm::dvec3 tint) {
    const Json attributes = primitive["attributes"];
    std::vector<std::string> names{"POSITION", "NORMAL", "COLOR_0"};
    while (attributes[std::format("TEXCOORD_{}", names.size() - 3)]) {
        names.push_back(std::format("TEXCOORD_{}", names.size() - 3));
    }
    std::string key = attributes["COLOR_0"] ? std::format("{} {} {}", tint.r, tint.g, tint.b) : "";
    for (const std::string& name : names) {
        key += std::format(" {}", attributes[name].number(-1));
    }
    const auto [known, isNew] =
        vertices_.try_emplace({key, dracoOf(primitive)["bufferView"].whole(SIZE_MAX)});
    MeshData& mesh = known->second;
    if (isNew) {
        mesh.positions = attribute(primitive, "POSITION").as<glm::vec3>();
        if (attributes["NORMAL"]) {
            mesh.normals.values = attribute(primitive, "NORMAL").as<glm::vec3>();
        }
        if (attributes["COLOR_0"]) {
            mesh.colors.values = colorsOf(attribute(primitive, "COLOR_0"), tint);
        }
        for (const std::string& name : std::span(names).subspan(3)) {
            mesh.uvSets.push_back({uvsOf(attribute(primitive, name))});
        }
    }
    return mesh;
}

Array<glm::uvec3> GltfPrimitives::facesOf(const Json& primitive, std::size_t mode,
                                          std::size_t vertices) {
    if (const Json draco = dracoOf(primitive)) {
        return draco_[draco["bufferView"].whole()].triangles;
    }
    if (!primitive["indices"]) {
        data_->charge(vertices * sizeof(glm::uvec3));
        std::vector<std::uint32_t> inOrder(vertices);
        std::ranges::iota(inOrder, 0U);
        return trianglesOf(std::move(inOrder), mode);
    }
    return trianglesOf(data_->accessor(primitive["indices"]).as<std::uint32_t>(), mode);
}

std::optional<Mesh> GltfPrimitives::meshOf(const Json& primitive) {
    const std::size_t mode = primitive["mode"].whole(Triangles);
    if (mode != Points && (mode < Triangles || mode > Fan)) {
        reading_->warn(data_->path(), "its lines are not drawn");
        return std::nullopt;
    }
    if (!primitive["attributes"]["POSITION"]) {
        return std::nullopt;
    }
    const GltfMaterial& material = materials_[primitive["material"]];
    MeshData mesh = verticesOf(primitive, material.tint);
    mesh.materials = {material.material};
    if (mode != Points) {
        mesh.triangles = facesOf(primitive, mode, mesh.positions.size());
    }
    if (mode == Points ? mesh.positions.empty() : mesh.triangles.empty()) {
        return std::nullopt;
    }
    dropUnmeasuredPoints(mesh);
    dropUnmappedTextures(mesh, data_->path(), *reading_);
    try {
        return Mesh(std::move(mesh));
    } catch (const Error& error) {
        primitive.fail(std::format("is faulty: {}", error.what()));
    }
}

} // namespace lamina::io
