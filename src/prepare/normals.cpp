#include "prepare/normals.hpp"

#include "base/memory.hpp"
#include "base/parallel.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace lamina::prepare {
namespace {

/// The cosine of 35 degrees.
constexpr float creaseCosine = 0.82F;

glm::vec3 unit(glm::vec3 v) {
    const float squared = glm::dot(v, v);
    return squared > 1e-37F ? v / std::sqrt(squared) : glm::vec3(0);
}

} // namespace

Attribute<glm::vec3> deriveNormals(const MeshData& mesh) {
    // The objects of one file share its vertices, so only the span that this one uses gets normals.
    const std::span<const std::uint32_t> indices(&mesh.triangles[0].x, 3 * mesh.triangles.size());
    const auto [lowest, highest] = std::ranges::minmax(indices);
    const Buffer<glm::vec3> normals(highest - lowest + 1);
    const Buffer<glm::vec3> faces(mesh.triangles.size());

    // Lengths are taken in units of the mesh's size, lest their fourth powers leave float's range.
    const glm::vec3 across = glm::abs(mesh.positions[highest] - mesh.positions[lowest]);
    const float reach = std::max({across.x, across.y, across.z});
    const float scale = reach > 1e-30F ? 1 / reach : 1;
    parallelRuns(faces.size(), 1 << 15, [&](std::size_t first, std::size_t end) {
        for (std::size_t i = first; i < end; ++i) {
            const glm::uvec3 t = mesh.triangles[i];
            const glm::vec3 a = mesh.positions[t.x];
            faces[i] =
                glm::cross((mesh.positions[t.y] - a) * scale, (mesh.positions[t.z] - a) * scale);
        }
    });

    // Each thread owns a span of vertices and visits all faces in order, so that sums repeat
    // exactly.
    const std::size_t share = std::max<std::size_t>(1 << 15, (normals.size() / threadCount()) + 1);
    parallelRuns(normals.size(), share, [&, base = lowest](std::size_t first, std::size_t end) {
        const auto own = normals.subspan(first, end - first);
        const auto forEachCorner = [&](const auto& visit) {
            for (std::size_t corner = 0; corner < indices.size(); ++corner) {
                if (const std::size_t vertex = indices[corner] - base - first;
                    vertex < own.size()) {
                    visit(own[vertex], faces[corner / 3]);
                }
            }
        };
        std::ranges::fill(own, glm::vec3(0));
        forEachCorner([](glm::vec3& normal, glm::vec3 face) { normal += face; });
        std::ranges::transform(own, own.begin(), unit);
        forEachCorner([](glm::vec3& normal, glm::vec3 face) {
            const float along = glm::dot(normal, face);
            if (along * std::abs(along) < creaseCosine * creaseCosine * glm::dot(face, face)) {
                normal = glm::vec3(0);
            }
        });
    });
    if (lowest == 0) {
        return {normals.share(), mesh.triangles};
    }
    const Buffer<glm::uvec3> corners(mesh.triangles.size());
    std::ranges::transform(mesh.triangles, corners.begin(),
                           [base = lowest](glm::uvec3 t) { return t - base; });
    return {normals.share(), corners.share()};
}

} // namespace lamina::prepare
