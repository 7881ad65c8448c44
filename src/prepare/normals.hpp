#pragma once

#include <lamina/mesh.hpp>

namespace lamina::prepare {

/// Smooth normals for a mesh that has none. They are zero on creases, which thus stay sharp.
Attribute<glm::vec3> deriveNormals(const MeshData& mesh);

} // namespace lamina::prepare
