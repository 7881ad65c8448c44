#pragma once

#include "gl/objects.hpp"
#include "prepare/prepared_mesh.hpp"

namespace lamina::gl {

/// A mesh as OpenGL needs it: with one index for all that a corner has.
class MeshBuffers {
public:
    explicit MeshBuffers(const prepare::PreparedMesh& prepared);

    /// Draws runs of primitives, each given as its first and its count. The shader's UV inputs
    /// read `uvSets` in order.
    void draw(std::span<const glm::uvec2> runs, std::span<const int> uvSets) const;

private:
    bool points_;
    Name array_{Kind::VertexArray};
    std::vector<Name> buffers_;
    std::vector<GLuint> uvBuffers_;
};

} // namespace lamina::gl
