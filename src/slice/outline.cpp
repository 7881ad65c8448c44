#include "slice/outline.hpp"

#include "base/parallel.hpp"

#include <glm/gtc/matrix_transform.hpp>

namespace lamina::slice {

std::vector<Segment> outlineOf(const MeshData& mesh, const glm::dmat4& transform,
                               const SliceFrame& frame) {
    const glm::dmat4 toWorld = glm::translate(transform, mesh.origin);
    const glm::dvec3 normal = glm::cross(frame.right, frame.down);
    const glm::dvec4 plane = glm::dvec4(normal, -glm::dot(normal, frame.center)) * toWorld;
    const auto runs =
        mapRuns(mesh.triangles.size(), 1 << 16, [&](std::size_t first, std::size_t end) {
            std::vector<Segment> segments;
            for (const glm::uvec3& triangle : mesh.triangles.subspan(first, end - first)) {
                std::array<glm::dvec2, 2> crossings{};
                std::size_t count = 0;
                for (int corner = 0; corner < 3; ++corner) {
                    const glm::dvec4 from(mesh.positions[triangle[corner]], 1);
                    const glm::dvec4 to(mesh.positions[triangle[(corner + 1) % 3]], 1);
                    const double start = glm::dot(plane, from);
                    const double finish = glm::dot(plane, to);
                    if ((start < 0) != (finish < 0)) {
                        crossings.at(count++) =
                            frame.pixelOf(toWorld * glm::mix(from, to, start / (start - finish)));
                    }
                }
                if (count == 2) {
                    segments.emplace_back(crossings[0], crossings[1]);
                }
            }
            return segments;
        });
    std::vector<Segment> all;
    for (const auto& run : runs) {
        all.append_range(run);
    }
    return all;
}

} // namespace lamina::slice
