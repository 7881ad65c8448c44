#include "prepare/prepared_mesh.hpp"

#include "prepare/normals.hpp"

#include <lamina/vertex_colors.hpp>

#include <cmath>

namespace lamina::prepare {

PreparedMesh::PreparedMesh(Mesh source) : Clusters(makeClusters(*source)), mesh(std::move(source)) {
    photoColors = hasPhotoColors(*mesh);
    opaqueColors = !hasVertexAlpha(*mesh);
    if (mesh->isPointCloud()) {
        // Scanned points lie on a surface, whose area is about that of the box around them.
        const glm::dvec3 size = mesh.bounds().size();
        const double area = 2 * ((size.x * size.y) + (size.y * size.z) + (size.z * size.x));
        pointSpacing = std::sqrt(area / static_cast<double>(mesh->positions.size()));
    }
}

void PreparedMesh::requireNormals() {
    if (normals.values.empty()) {
        normals = mesh->normals.values.empty() && !mesh->isPointCloud() ? deriveNormals(*mesh)
                                                                        : mesh->normals;
    }
}

} // namespace lamina::prepare
