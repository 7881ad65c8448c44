#include "gl/mesh_buffers.hpp"

#include "base/memory.hpp"
#include "base/parallel.hpp"

#include <algorithm>

namespace lamina::gl {
namespace {

using Indices = std::span<const std::uint32_t>;

Indices flat(const Array<glm::uvec3>& corners) {
    return {reinterpret_cast<const std::uint32_t*>(corners.data()), 3 * corners.size()};
}

struct Welding {
    /// For each corner, its vertex.
    Buffer<std::uint32_t> indices;
    /// For each vertex, the first corner that has it.
    std::vector<std::uint32_t> corners;
};

/// Corners become one vertex if they agree in their position and in all of `others`.
Welding weld(Indices positions, const std::vector<Indices>& others) {
    constexpr std::uint32_t none = UINT32_MAX;
    // A position that very many corners disagree on must not make the search quadratic.
    constexpr int longestSearch = 12;
    const auto [lowest, highest] = std::ranges::minmax(positions);
    std::vector<std::uint32_t> newestAt(highest - lowest + 1, none);
    std::vector<std::uint32_t> older;
    Welding result{Buffer<std::uint32_t>(positions.size()), {}};
    for (std::uint32_t corner = 0; corner < positions.size(); ++corner) {
        std::uint32_t& newest = newestAt[positions[corner] - lowest];
        std::uint32_t vertex = newest;
        const auto differs = [&](Indices other) {
            return other[corner] != other[result.corners[vertex]];
        };
        for (int tries = 0; vertex != none && std::ranges::any_of(others, differs); ++tries) {
            vertex = tries < longestSearch ? older[vertex] : none;
        }
        if (vertex == none) {
            vertex = static_cast<std::uint32_t>(older.size());
            older.push_back(std::exchange(newest, vertex));
            result.corners.push_back(corner);
        }
        result.indices[corner] = vertex;
    }
    return result;
}

} // namespace

MeshBuffers::MeshBuffers(const prepare::PreparedMesh& prepared)
    : points_(prepared.mesh->isPointCloud()) {
    const MeshData& mesh = *prepared.mesh;
    glBindVertexArray(array_);
    Welding welding;
    if (!points_) {
        std::vector<Indices> others;
        const auto consider = [&](const auto& attribute) {
            if (mesh.cornersOf(attribute).data() != mesh.triangles.data()) {
                others.push_back(flat(attribute.corners));
            }
        };
        consider(prepared.normals);
        consider(mesh.colors);
        std::ranges::for_each(mesh.uvSets, consider);
        welding = weld(flat(mesh.triangles), others);
        buffers_.push_back(makeBuffer(GL_ELEMENT_ARRAY_BUFFER, std::as_bytes(welding.indices)));
    }
    const auto upload = [&]<class T>(const Attribute<T>& attribute) -> GLuint {
        if (attribute.values.empty()) {
            return 0;
        }
        const Buffer<T> welded(welding.corners.size());
        parallelRuns(welded.size(), 1 << 16, [&](std::size_t first, std::size_t end) {
            const Indices at = flat(mesh.cornersOf(attribute));
            for (std::size_t i = first; i < end; ++i) {
                welded[i] = attribute.values[at[welding.corners[i]]];
            }
        });
        return buffers_.emplace_back(
            makeBuffer(GL_ARRAY_BUFFER, (points_ ? attribute.values : welded.share()).bytes()));
    };
    const auto attach = [&](GLuint location, GLuint buffer, GLint size, GLenum type) {
        if (buffer != 0) {
            glEnableVertexAttribArray(location);
            glVertexAttribPointer(location, size, type, GL_TRUE, 0, nullptr);
        }
    };
    attach(0, upload(Attribute<glm::vec3>{mesh.positions}), 3, GL_FLOAT);
    attach(1, upload(prepared.normals), 3, GL_FLOAT);
    attach(2, upload(mesh.colors), 4, GL_UNSIGNED_BYTE);
    std::ranges::transform(mesh.uvSets, std::back_inserter(uvBuffers_), upload);
    checkErrors("loading a mesh");
}

void MeshBuffers::draw(std::span<const glm::uvec2> runs, std::span<const int> uvSets) const {
    constexpr GLuint firstUvLocation = 3;
    glBindVertexArray(array_);
    glVertexAttrib3f(1, 0, 0, 0);
    for (GLuint i = 0; i < uvSets.size(); ++i) {
        glBindBuffer(GL_ARRAY_BUFFER, uvBuffers_[uvSets[i]]);
        glEnableVertexAttribArray(firstUvLocation + i);
        glVertexAttribPointer(firstUvLocation + i, 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    }
    for (const glm::uvec2 run : runs) {
        if (points_) {
            glDrawArrays(GL_POINTS, static_cast<GLint>(run.x), static_cast<GLsizei>(run.y));
        } else {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers
            const auto* offset = reinterpret_cast<const void*>(run.x * sizeof(glm::uvec3));
            glDrawElements(GL_TRIANGLES, static_cast<GLsizei>(3 * run.y), GL_UNSIGNED_INT, offset);
        }
    }
}

} // namespace lamina::gl
