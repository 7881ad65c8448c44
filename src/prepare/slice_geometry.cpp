#include "prepare/slice_geometry.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace lamina::prepare {
namespace {

/// The corners of what is left of a placed box where `coordinate` lies within `span`.
std::vector<glm::dvec3> cornersWithin(const Box& box, const glm::dmat4& placement,
                                      const glm::dvec4& coordinate, glm::dvec2 span) {
    std::vector<glm::dvec3> points;
    for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
        const glm::dvec4 from = placement * glm::dvec4(box.corner(corner), 1);
        const double start = glm::dot(coordinate, from);
        if (start >= span.x && start <= span.y) {
            points.emplace_back(from);
        }
        for (const int axis : {1, 2, 4}) {
            const glm::dvec4 to = placement * glm::dvec4(box.corner(corner | axis), 1);
            const double end = glm::dot(coordinate, to);
            for (const double level : {span.x, span.y}) {
                if ((start - level) * (end - level) < 0) {
                    points.emplace_back(glm::mix(from, to, (level - start) / (end - start)));
                }
            }
        }
    }
    return points;
}

} // namespace

std::optional<Mesh> planeThrough(const Box& box, const glm::dmat4& toWorld,
                                 const glm::dvec4& plane) {
    const glm::dvec3 normal(plane);
    // A plane through the outermost voxel centres must not miss them by a rounding error.
    const Box padded{box.low - 1e-4, box.high + 1e-4};
    std::vector<glm::dvec3> points =
        cornersWithin(padded, toWorld, {normal, 0}, glm::dvec2(plane.w));
    if (points.size() < 3) {
        return std::nullopt;
    }
    MeshData mesh;
    for (const glm::dvec3& point : points) {
        mesh.origin += point / static_cast<double>(points.size());
    }
    const glm::dvec3 u = points[0] - mesh.origin;
    const glm::dvec3 v = glm::cross(glm::normalize(normal), u);
    std::ranges::sort(points, {}, [&](glm::dvec3 p) {
        return std::atan2(glm::dot(p - mesh.origin, v), glm::dot(p - mesh.origin, u));
    });
    std::vector<glm::vec3> positions;
    std::vector<glm::uvec3> fan;
    for (const glm::dvec3& point : points) {
        if (positions.size() >= 2) {
            fan.emplace_back(0, positions.size() - 1, positions.size());
        }
        positions.emplace_back(point - mesh.origin);
    }
    mesh.positions = std::move(positions);
    mesh.triangles = std::move(fan);
    return Mesh(std::move(mesh));
}

Slab around(std::span<const Slab> slabs) {
    Slab all{slabs.front().rectangle, {slabs.front().span.x, slabs.back().span.y}};
    for (const Slab& slab : slabs) {
        const glm::vec4 low = glm::min(all.rectangle, slab.rectangle);
        const glm::vec4 high = glm::max(all.rectangle, slab.rectangle);
        all.rectangle = {low.x, low.y, high.z, high.w};
    }
    return all;
}

std::vector<Slab> cutIntoSlabs(std::span<const std::pair<Box, glm::dmat4>> boxesToView,
                               const glm::dvec4& coordinate, double thickness, const View& view) {
    Box range;
    for (const auto& [box, toView] : boxesToView) {
        for (int corner = 0; corner < 8 && !box.empty(); ++corner) {
            range.include(
                glm::dvec3(glm::dot(coordinate, toView * glm::dvec4(box.corner(corner), 1))));
        }
    }
    const glm::dmat4 toClip = view.viewToClip();
    const Box frame{glm::dvec3(0), glm::dvec3(view.size, 0)};
    std::vector<Slab> slabs;
    const double first = std::floor(range.low.x / thickness);
    for (int i = 0; (first + i) * thickness < range.high.x; ++i) {
        const glm::dvec2 span = (first + glm::dvec2(i, i + 1)) * thickness;
        Box covered;
        bool ahead = false;
        for (const auto& [box, toView] : boxesToView) {
            for (const glm::dvec3& point : cornersWithin(box, toView, coordinate, span)) {
                const glm::dvec4 clip = toClip * glm::dvec4(point, 1);
                ahead = ahead || point.z > view.near;
                covered.include(clip.w > 0 ? Box{glm::dvec3(clip) / clip.w - 1.0,
                                                 glm::dvec3(clip) / clip.w + 1.0}
                                           : frame);
            }
        }
        if (ahead) {
            slabs.push_back({{glm::dvec2(glm::clamp(covered.low, frame.low, frame.high)),
                              glm::dvec2(glm::clamp(covered.high, frame.low, frame.high))},
                             span});
        }
    }
    return slabs;
}

} // namespace lamina::prepare
