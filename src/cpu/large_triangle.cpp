#include "cpu/large_triangle.hpp"

#include <glm/common.hpp>
#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace lamina::cpu {
namespace {

struct Snapped {
    glm::ivec2 at;
    double closeness;
};

/// The arithmetic is that of the small triangles, so that a shared vertex lands in one place.
Snapped snap(const glm::vec4& clip) {
    const float perW = 1 / clip.w;
    return {{std::lrint(clip.x * perW), std::lrint(clip.y * perW)}, clip.z * perW};
}

void addSnapped(Bins& bins, std::array<Snapped, 3> v, std::int32_t id, const Grid& grid) {
    const auto cross = [](glm::ivec2 a, glm::ivec2 b) {
        return (std::int64_t{a.x} * b.y) - (std::int64_t{a.y} * b.x);
    };
    const std::int64_t area = cross(v[1].at - v[0].at, v[2].at - v[0].at);
    LargeTriangle triangle{};
    triangle.low = glm::max(
        (glm::min(v[0].at, glm::min(v[1].at, v[2].at)) + (subpixels - 1)) >> subpixelBits, 0);
    triangle.high =
        glm::min(glm::max(v[0].at, glm::max(v[1].at, v[2].at)) >> subpixelBits, grid.size - 1);
    triangle.id = id;
    if (area == 0 || triangle.low.x > triangle.high.x || triangle.low.y > triangle.high.y) {
        return;
    }
    if (area < 0) {
        std::swap(v[1], v[2]);
    }
    for (int edge = 0; edge < 3; ++edge) {
        const glm::ivec2 from = v[(edge + 1) % 3].at;
        const glm::ivec2 to = v[(edge + 2) % 3].at;
        const glm::ivec2 step(from.y - to.y, to.x - from.x);
        // A pixel exactly on an edge belongs to the triangle to its right or below it.
        const bool ownsEdge = step.x > 0 || (step.x == 0 && step.y > 0);
        triangle.stepX[edge] = step.x;
        triangle.stepY[edge] = step.y;
        triangle.offset[edge] = (cross(from, to) - (ownsEdge ? 0 : 1)) >> subpixelBits;
        triangle.plane +=
            glm::dvec3(glm::dvec2(step) * double{subpixels}, cross(from, to)) * v[edge].closeness;
    }
    triangle.plane /= static_cast<double>(std::abs(area));

    const auto index = static_cast<std::uint32_t>(bins.triangles.size());
    bins.triangles.push_back(triangle);
    for (int y = triangle.low.y / tileSide; y <= triangle.high.y / tileSide; ++y) {
        for (int x = triangle.low.x / tileSide; x <= triangle.high.x / tileSide; ++x) {
            const auto reaches = [&](int edge) {
                const glm::ivec2 inmost(triangle.stepX[edge] > 0, triangle.stepY[edge] > 0);
                return triangle.edgeAt(edge,
                                       glm::ivec2(x, y) * tileSide + inmost * (tileSide - 1)) >= 0;
            };
            if (reaches(0) && reaches(1) && reaches(2)) {
                bins.tiles[(y * grid.tiles.x) + x].push_back(index);
            }
        }
    }
}

/// The near plane and the guard band. Each keeps dot(plane, clip) >= 0.
constexpr std::array<glm::dvec4, 5> frustum{{{0, 0, -1, 1},
                                             {1, 0, 0, guardBand},
                                             {-1, 0, 0, guardBand},
                                             {0, 1, 0, guardBand},
                                             {0, -1, 0, guardBand}}};

std::vector<glm::dvec4> cut(const std::vector<glm::dvec4>& polygon, const glm::dvec4& plane) {
    std::vector<glm::dvec4> kept;
    for (std::size_t i = 0; i < polygon.size(); ++i) {
        const glm::dvec4& from = polygon[i];
        const glm::dvec4& to = polygon[(i + 1) % polygon.size()];
        const bool fromInside = glm::dot(plane, from) >= 0;
        if (fromInside) {
            kept.push_back(from);
        }
        if (fromInside != (glm::dot(plane, to) >= 0)) {
            // Always from the inside out, so that both owners of an edge get the same point.
            const glm::dvec4& in = fromInside ? from : to;
            const glm::dvec4& out = fromInside ? to : from;
            kept.push_back(in + (out - in) * (glm::dot(plane, in) / glm::dot(plane, in - out)));
        }
    }
    return kept;
}

} // namespace

void Bins::add(const std::array<glm::vec4, 3>& corners, std::int32_t id, const Grid& grid) {
    const auto inView = [](const glm::vec4& c) {
        return c.z <= c.w && c.w > 0 && std::max(std::abs(c.x), std::abs(c.y)) <= guardBand * c.w;
    };
    if (std::ranges::all_of(corners, inView)) {
        addSnapped(*this, {snap(corners[0]), snap(corners[1]), snap(corners[2])}, id, grid);
        return;
    }
    std::vector<glm::dvec4> polygon(corners.begin(), corners.end());
    for (const glm::dvec4& plane : frustum) {
        polygon = cut(polygon, plane);
    }
    const auto usable = [](const glm::dvec4& c) {
        return c.w > 0 && std::abs(c.x) + std::abs(c.y) < 3.0 * guardBand * c.w;
    };
    for (std::size_t i = 2; i < polygon.size() && std::ranges::all_of(polygon, usable); ++i) {
        addSnapped(*this, {snap(polygon[0]), snap(polygon[i - 1]), snap(polygon[i])}, id, grid);
    }
}

} // namespace lamina::cpu
