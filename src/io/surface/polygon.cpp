#include "io/surface/polygon.hpp"

#include "base/parallel.hpp"
#include "io/limits.hpp"

#include <lamina/error.hpp>

#include <glm/geometric.hpp>

#include <algorithm>
#include <format>

namespace lamina::io {
namespace {

std::uint32_t fanCorner(std::span<const glm::uvec3> fan, std::uint32_t corner) {
    return corner < 2 ? fan[0][static_cast<int>(corner)] : fan[corner - 2].z;
}

/// A polygon's corners, seen from the side where they run counter-clockwise.
class Outline {
public:
    void assign(std::span<const glm::uvec3> fan, std::span<const glm::vec3> positions) {
        points_.clear();
        normal_ = glm::dvec3(0);
        const glm::dvec3 first = positions[fan[0].x];
        for (std::uint32_t i = 0; i < fan.size() + 2; ++i) {
            const glm::dvec3 point = glm::dvec3(positions[fanCorner(fan, i)]) - first;
            normal_ += glm::cross(i == 0 ? point : points_.back(), point);
            points_.push_back(point);
        }
    }

    /// A fan is right if none of its triangles is turned over.
    bool fanIsRight() const {
        for (std::uint32_t i = 1; i + 1 < points_.size(); ++i) {
            if (turn(0, i, i + 1) < 0) {
                return false;
            }
        }
        return true;
    }

    /// Triangles of corner numbers, by ear clipping.
    std::vector<glm::uvec3> cut() const {
        const auto count = static_cast<std::uint32_t>(points_.size());
        std::vector<std::uint32_t> next(count);
        std::vector<std::uint32_t> dents;
        for (std::uint32_t i = 0; i < count; ++i) {
            next[i] = (i + 1) % count;
            if (turn((i + count - 1) % count, i, next[i]) <= 0) {
                dents.push_back(i);
            }
        }
        std::vector<glm::uvec3> triangles;
        // An outline that crosses itself may have no ear; this bounds the search for one.
        std::size_t patience = 16 * std::size_t{count};
        for (std::uint32_t at = 0; triangles.size() + 2 < count;) {
            const glm::uvec3 ear(at, next[at], next[next[at]]);
            if (patience == 0 || isEar(ear, dents)) {
                triangles.push_back(ear);
                next[at] = ear.z;
                std::erase(dents, ear.y);
            } else {
                --patience;
            }
            at = next[at];
        }
        return triangles;
    }

private:
    double turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) const {
        return glm::dot(normal_, glm::cross(points_[b] - points_[a], points_[c] - points_[a]));
    }

    bool isEar(glm::uvec3 ear, std::span<const std::uint32_t> dents) const {
        const auto blocks = [&](std::uint32_t i) {
            const glm::dvec3& point = points_[i];
            return turn(ear.z, ear.x, i) >= 0 && turn(ear.x, ear.y, i) >= 0 &&
                   turn(ear.y, ear.z, i) >= 0 && point != points_[ear.x] &&
                   point != points_[ear.y] && point != points_[ear.z];
        };
        return turn(ear.x, ear.y, ear.z) >= 0 && std::ranges::none_of(dents, blocks);
    }

    std::vector<glm::dvec3> points_;
    glm::dvec3 normal_{0};
};

} // namespace

void recutConcave(std::span<const Polygon> polygons, std::span<const glm::vec3> positions,
                  std::span<const std::span<glm::uvec3>> cornerArrays) {
    parallelRuns(polygons.size(), 1 << 14, [&](std::size_t first, std::size_t end) {
        Outline outline;
        for (const Polygon& polygon : polygons.subspan(first, end - first)) {
            outline.assign(cornerArrays[0].subspan(polygon.firstTriangle, polygon.corners - 2),
                           positions);
            if (outline.fanIsRight()) {
                continue;
            }
            if (polygon.corners > limits::concaveCorners) {
                throw Error(std::format("a concave face has {} corners; the limit is {}",
                                        polygon.corners, limits::concaveCorners));
            }
            const std::vector<glm::uvec3> cut = outline.cut();
            for (const std::span<glm::uvec3> indices : cornerArrays) {
                if (indices.empty()) {
                    continue;
                }
                const auto triangles = indices.subspan(polygon.firstTriangle, cut.size());
                const std::vector<glm::uvec3> fan(triangles.begin(), triangles.end());
                std::ranges::transform(cut, triangles.begin(), [&](glm::uvec3 t) {
                    return glm::uvec3(fanCorner(fan, t.x), fanCorner(fan, t.y),
                                      fanCorner(fan, t.z));
                });
            }
        }
    });
}

} // namespace lamina::io
