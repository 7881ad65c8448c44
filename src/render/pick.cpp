#include "render/pick.hpp"

#include "prepare/culling.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace lamina::render {
namespace {

using namespace prepare;

/// In world space, with unit speed, and limited to what is not cut away.
struct Ray {
    glm::dvec3 origin;
    glm::dvec3 direction;
    double from = 0;
    double to = 0;

    glm::dvec3 at(double t) const { return origin + direction * t; }

    void keep(const glm::dvec4& plane) {
        const double rate = glm::dot(glm::dvec3(plane), direction);
        const double height = glm::dot(plane, glm::dvec4(origin, 1));
        if (rate > 0) {
            from = std::max(from, -height / rate);
        } else if (rate < 0 || height < 0) {
            to = std::min(to, rate < 0 ? -height / rate : -1);
        }
    }
};

/// Möller and Trumbore's test. NaN if the ray misses.
double distanceTo(const std::array<glm::dvec3, 3>& corners, const Ray& ray) {
    const glm::dvec3 toSecond = corners[1] - corners[0];
    const glm::dvec3 toThird = corners[2] - corners[0];
    const glm::dvec3 p = glm::cross(ray.direction, toThird);
    const glm::dvec3 q = glm::cross(ray.origin - corners[0], toSecond);
    const glm::dvec3 solved = glm::dvec3(glm::dot(ray.origin - corners[0], p),
                                         glm::dot(ray.direction, q), glm::dot(toThird, q)) /
                              glm::dot(toSecond, p);
    constexpr double slack = 1e-9;
    return solved.x >= -slack && solved.y >= -slack && solved.x + solved.y <= 1 + slack
               ? solved.z
               : std::nan("");
}

/// Shortens the ray to the nearest hit.
void pickSurface(const Draw& draw, const Plan& plan, const View& view, glm::vec2 pixel, Ray& ray,
                 std::optional<Hit>& hit) {
    constexpr float pointReach = 4;
    const MeshData& mesh = *draw.mesh->mesh;
    const SurfaceUniforms uniforms(draw, plan, view);
    const auto world = [&](std::uint32_t vertex) {
        return glm::dvec3(draw.toWorld * glm::dvec4(mesh.positions[vertex], 1));
    };
    for (const Cluster& cluster : draw.clusters) {
        const auto seen = seeCluster(cluster, uniforms, view);
        if (!seen || pixel != glm::clamp(pixel, seen->footprint.low, seen->footprint.high)) {
            continue;
        }
        for (std::uint32_t i = cluster.first; i < cluster.first + cluster.count; ++i) {
            double t = std::nan("");
            if (!mesh.isPointCloud()) {
                t = distanceTo({world(mesh.triangles[i].x), world(mesh.triangles[i].y),
                                world(mesh.triangles[i].z)},
                               ray);
            } else if (const glm::vec4 clip = uniforms.toClip * glm::vec4(mesh.positions[i], 1);
                       glm::distance(glm::vec2(clip) / clip.w, pixel) <= pointReach) {
                t = glm::dot(world(i) - ray.origin, ray.direction);
            }
            if (t >= ray.from && t < ray.to) {
                ray.to = t;
                hit = {draw.object, mesh.isPointCloud() ? world(i) : ray.at(t), i};
            }
        }
    }
}

/// The table's bins along a ray, at even steps; NaN where there is no value.
std::vector<double> placesAlong(const VolumeDraw& draw, const Ray& ray, double step) {
    const Volume& volume = draw.volume();
    const glm::dmat4 toVolume = volume->indexToWorld * glm::inverse(draw.indexToWorld);
    std::vector<double> places;
    for (int i = 0; ray.from + (i * step) <= ray.to; ++i) {
        const auto value = volume.valueAt(toVolume * glm::dvec4(ray.at(ray.from + (i * step)), 1));
        places.push_back(((value.value_or(std::nan("")) - volume->intercept) / volume->slope *
                          draw.table->binScale) +
                         draw.table->binOffset);
    }
    return places;
}

/// In steps: where half of the light is gone or, in matter too thin for that, half of what goes.
std::optional<double> halfOpaqueStep(const VolumeDraw& draw, std::span<const double> places,
                                     double step) {
    const TransferTable& table = *draw.table;
    std::vector<double> depths{0};
    for (const double place : places) {
        const auto bin =
            static_cast<std::size_t>(place > 0 ? std::min<double>(place + 0.5, table.bins - 1) : 0);
        const double extinction = std::isnan(place) ? 0 : table.sums[bin + 1].w - table.sums[bin].w;
        depths.push_back(depths.back() + (extinction * table.extinctionUnit * step / draw.scale));
    }
    constexpr double faintest = 0.05;
    if (depths.back() < faintest) {
        return std::nullopt;
    }
    const double half = -std::log((1 + std::exp(-depths.back())) / 2);
    return std::ranges::lower_bound(depths, half) - depths.begin() - 1;
}

std::optional<double> shownStep(const VolumeDraw& draw, std::span<const double> places,
                                double step) {
    if (draw.mode == VolumeMode::Composite) {
        return halfOpaqueStep(draw, places, step);
    }
    std::optional<double> found;
    double best = -std::numeric_limits<double>::infinity();
    for (std::size_t i = 0; i < places.size(); ++i) {
        if (draw.mode != VolumeMode::Iso && places[i] * draw.extremeSign > best) {
            best = places[i] * draw.extremeSign;
            found = i;
        } else if (draw.mode == VolumeMode::Iso && i > 0 &&
                   (places[i - 1] - draw.isoBin) * (places[i] - draw.isoBin) <= 0 &&
                   places[i] != places[i - 1]) {
            return static_cast<double>(i) -
                   ((places[i] - draw.isoBin) / (places[i] - places[i - 1]));
        }
    }
    return found;
}

void pickVolume(const VolumeDraw& draw, Ray& ray, std::optional<Hit>& hit) {
    if (draw.box.empty()) {
        return;
    }
    Ray inside = ray;
    const glm::dmat4 toIndex = glm::transpose(glm::inverse(draw.indexToWorld));
    for (int axis = 0; axis < 3; ++axis) {
        inside.keep(toIndex[axis] - glm::dvec4(0, 0, 0, draw.box.low[axis]));
        inside.keep(glm::dvec4(0, 0, 0, draw.box.high[axis]) - toIndex[axis]);
    }
    const double step = draw.step / 4;
    if (const auto steps = shownStep(draw, placesAlong(draw, inside, step), step)) {
        ray.to = inside.from + (*steps * step);
        hit = {draw.object, ray.at(ray.to)};
    }
}

} // namespace

std::optional<Hit> pick(const Plan& plan, const View& view, glm::dvec2 pixel) {
    const glm::dmat4 toWorld = glm::inverse(view.worldToView);
    const glm::dvec3 direction =
        glm::dmat3(toWorld) * (view.rayDirections() * glm::dvec3(pixel, 1));
    Ray ray{toWorld * glm::dvec4(view.rayOrigins() * glm::dvec3(pixel, 1), 1),
            glm::normalize(direction), 0, (view.far - view.near) * glm::length(direction)};
    for (const glm::dvec4& cut : plan.cuts) {
        ray.keep(cut);
    }
    std::optional<Hit> hit;
    for (const Draw* draw : plan.draws()) {
        pickSurface(*draw, plan, view, pixel, ray, hit);
    }
    for (const VolumeDraw& draw : plan.volumes) {
        pickVolume(draw, ray, hit);
    }
    return hit;
}

} // namespace lamina::render
