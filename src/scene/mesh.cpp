#include <lamina/mesh.hpp>

#include "base/parallel.hpp"

#include <lamina/error.hpp>

#include <glm/gtc/matrix_transform.hpp>

#include <cmath>
#include <format>
#include <set>

namespace lamina {
namespace {

constexpr std::size_t grain = 1 << 16;
// Kernels address single floats with signed 32-bit indices.
constexpr std::size_t mostElements = 700'000'000;

void checkIndices(std::span<const glm::uvec3> corners, std::size_t count, std::string_view what) {
    parallelRuns(corners.size(), grain, [&](std::size_t first, std::size_t end) {
        const std::uint32_t* indices = &corners[first].x;
        const std::uint32_t highest = *std::max_element(indices, indices + (3 * (end - first)));
        if (highest >= count) {
            throw Error(
                std::format("a face uses {} {}, but there are only {}", what, highest, count));
        }
    });
}

template <class T>
void checkAttribute(const MeshData& mesh, const Attribute<T>& attribute, std::string_view what) {
    if (attribute.values.size() > mostElements) {
        throw Error(std::format("a mesh may have at most {} {}s", mostElements, what));
    }
    if (attribute.corners.empty()) {
        if (!attribute.values.empty() && attribute.values.size() != mesh.positions.size()) {
            throw Error(std::format("there are {} {}s for {} vertices", attribute.values.size(),
                                    what, mesh.positions.size()));
        }
    } else if (attribute.corners.size() != mesh.triangles.size()) {
        throw Error(std::format("{} of {} faces have {}s", attribute.corners.size(),
                                mesh.triangles.size(), what));
    }
    checkIndices(attribute.corners, attribute.values.size(), what);
}

void checkParts(const MeshData& mesh) {
    std::size_t next = 0;
    for (const Part& part : mesh.parts) {
        if (part.first != next || part.material >= mesh.materials.size()) {
            throw Error("a mesh's parts must follow each other and name its materials");
        }
        next += part.count;
    }
    if (next != mesh.primitiveCount()) {
        throw Error("a mesh's parts must cover it");
    }
}

/// The box around `place(position)` for the positions in use; empty if one is not finite.
template <class Place> Box boundsInUse(const MeshData& mesh, const Place& place) {
    // Four components fill a register. Three go through memory in pieces, which stalls.
    using Vector = decltype(place(glm::vec4()));
    const auto measure = [&](std::size_t first, std::size_t end) {
        Vector low(std::numeric_limits<float>::infinity());
        Vector high = -low;
        Vector zeroIfFinite(0);
        const auto include = [&](std::size_t vertex) {
            const glm::vec3& position = mesh.positions[vertex];
            const Vector point = place(glm::vec4(position.x, position.y, position.z, 1));
            low = glm::min(point, low);
            high = glm::max(point, high);
            zeroIfFinite += point * Vector(0);
        };
        for (std::size_t i = first; i < end; ++i) {
            if (mesh.isPointCloud()) {
                include(i);
            } else {
                include(mesh.triangles[i].x);
                include(mesh.triangles[i].y);
                include(mesh.triangles[i].z);
            }
        }
        return zeroIfFinite == Vector(0) ? Box{glm::dvec3(low), glm::dvec3(high)} : Box{};
    };
    Box all;
    for (const Box& box : mapRuns(mesh.primitiveCount(), grain, measure)) {
        if (box.empty()) {
            return {};
        }
        all.include(box);
    }
    return all;
}

} // namespace

Mesh::Mesh(MeshData data) {
    if (data.positions.empty()) {
        throw Error("a mesh needs vertices");
    }
    if (data.materials.empty()) {
        data.materials.emplace_back();
    }
    if (data.parts.empty()) {
        data.parts.push_back({.count = data.primitiveCount()});
    }
    std::erase_if(data.parts, [](const Part& part) { return part.count == 0; });
    checkParts(data);
    if (std::max(data.positions.size(), data.triangles.size()) > mostElements) {
        throw Error(std::format("a mesh may have at most {} vertices and faces", mostElements));
    }
    checkIndices(data.triangles, data.positions.size(), "vertex");
    for (const auto& uvs : data.uvSets) {
        checkAttribute(data, uvs, "texture coordinate");
    }
    checkAttribute(data, data.normals, "normal");
    checkAttribute(data, data.colors, "colour");

    const Box local = boundsInUse(data, [](glm::vec4 position) { return position; });
    bounds_ = {local.low + data.origin, local.high + data.origin};
    if (bounds_.empty() || !std::isfinite(glm::dot(bounds_.low, bounds_.high))) {
        throw Error("a vertex in use has a coordinate that is not a finite number");
    }
    data_ = std::make_shared<const MeshData>(std::move(data));
}

Box Mesh::bounds(const glm::dmat4& transform) const {
    if (glm::dmat3(transform) == glm::dmat3(1)) {
        return bounds_.transformed(transform);
    }
    const glm::dmat4 matrix = glm::translate(transform, data_->origin);
    return boundsInUse(*data_, [&](glm::vec4 p) { return matrix * glm::dvec4(p); });
}

std::vector<Image> Mesh::atlases() const {
    std::set<std::size_t> used;
    for (const Part& part : data_->parts) {
        used.insert(part.material);
    }
    std::set<const void*> seen;
    std::vector<Image> images;
    for (const std::size_t material : used) {
        const auto& map = data_->materials[material].colorMap;
        if (map && seen.insert(map->image.identity()).second) {
            images.push_back(map->image);
        }
    }
    return images;
}

} // namespace lamina
