#include "prepare/camera_fit.hpp"

#include "scene/terrain.hpp"

#include <lamina/error.hpp>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

namespace lamina::prepare {
namespace {

/// The share of the frame that the data fills.
constexpr double fill = 0.92;

/// Unit vectors: from the focal point to the eye, and up in the picture.
struct Pose {
    glm::dvec3 back;
    glm::dvec3 up;

    glm::dvec3 right() const { return glm::cross(up, back); }
    void turn(double degrees, glm::dvec3 axis) {
        const glm::dmat3 rotation(glm::rotate(glm::dmat4(1), glm::radians(degrees), axis));
        back = rotation * back;
        up = rotation * up;
    }
};

bool areParallel(glm::dvec3 a, glm::dvec3 b) {
    return !(glm::length(glm::cross(glm::normalize(a), glm::normalize(b))) > 1e-6);
}

/// From -Y when +Z is up, and otherwise from +Z.
glm::dvec3 frontOf(glm::dvec3 up) {
    const glm::dvec3 wanted = std::abs(up.z) > 0.9 ? glm::dvec3(0, -1, 0) : glm::dvec3(0, 0, 1);
    return glm::normalize(wanted - up * glm::dot(wanted, up));
}

/// The pose at `back` whose up is nearest to the given one. Seen from above, the front is at the
/// bottom.
Pose poseAt(glm::dvec3 back, glm::dvec3 up) {
    back = glm::normalize(back);
    up = areParallel(back, up) ? -frontOf(glm::normalize(up)) * glm::sign(glm::dot(back, up)) : up;
    return {back, glm::normalize(up - back * glm::dot(up, back))};
}

/// The front, unless the data would then be seen edge-on or end-on.
glm::dvec3 defaultDirection(const Plan& plan, const Box& box, glm::dvec3 up) {
    const glm::dvec3 front = frontOf(up);
    const glm::dvec3 right = glm::cross(up, front);
    if (plan.volumes.size() == 1 && plan.draws().empty()) {
        const VolumeDraw& only = plan.volumes[0];
        for (int axis = 0; axis < 3; ++axis) {
            if (only.volume()->size[axis] == 1) {
                const glm::dvec3 normal =
                    glm::transpose(glm::inverse(glm::dmat3(only.indexToWorld)))[axis];
                return glm::dot(normal, front + right - up) < 0 ? -normal : normal;
            }
        }
    }
    const auto extent = [&](glm::dvec3 axis) { return glm::dot(glm::abs(axis), box.size()); };
    const auto thinness = [&](glm::dvec3 axis, glm::dvec3 other) {
        return extent(axis) / std::min(extent(other), extent(front));
    };
    if (thinness(right, up) < 0.02) {
        return right;
    }
    if (thinness(up, right) < 0.02 && plan.volumes.empty() && !isTerrain(box)) {
        return up;
    }
    if (!plan.volumes.empty() && std::min(thinness(up, right), thinness(right, up)) < 0.18) {
        return front + 2.5 * (extent(up) < extent(right) ? up : right);
    }
    if (thinness(up, right) < 0.12 || (up.z == 1 && plan.volumes.empty() && isTerrain(box))) {
        return front + 0.8 * up;
    }
    const bool endOn = extent(front) > 2.5 * std::max(extent(right), extent(up));
    return endOn || thinness(right, up) < 0.12 ? front + 1.5 * right : front;
}

/// Finds how far away the eye must be for points to fit the frame.
class Framing {
public:
    Framing(const Scene& scene, const Pose& pose, glm::dvec3 focalPoint, const Box& limits)
        : toPose_(glm::transpose(glm::dmat3(pose.right(), pose.up, pose.back))),
          focalPoint_(focalPoint), limits_(limits), orthographic_(scene.camera.orthographic),
          slopes_(fill * std::tan(glm::radians(scene.camera.viewAngle) / 2) *
                  glm::dvec2(static_cast<double>(scene.resolution.x) / scene.resolution.y, 1)) {}

    void include(glm::dvec3 world, double radius = 0) {
        const glm::dvec3 p = toPose_ * (glm::clamp(world, limits_.low, limits_.high) - focalPoint_);
        const glm::dvec2 needed = (glm::abs(glm::dvec2(p)) + radius) / slopes_;
        distance = std::max(distance, std::max(needed.x, needed.y) + (orthographic_ ? 0 : p.z));
        nearest = std::max(nearest, p.z + radius);
    }

    void include(const Box& box, const glm::dmat4& toWorld) {
        for (int corner = 0; corner < 8; ++corner) {
            include(toWorld * glm::dvec4(box.corner(corner), 1));
        }
    }

    void include(const Draw& draw) {
        const MeshData& mesh = *draw.mesh->mesh;
        for (const Cluster& cluster : draw.clusters) {
            // Where clusters are many, their boxes are small enough.
            if (draw.mesh->clusters.size() > 1000) {
                include(Box{cluster.center - cluster.halfSize, cluster.center + cluster.halfSize},
                        draw.toWorld);
                continue;
            }
            for (std::uint32_t i = cluster.first; i < cluster.first + cluster.count; ++i) {
                const glm::uvec3 corners = mesh.isPointCloud() ? glm::uvec3(i) : mesh.triangles[i];
                for (const std::uint32_t vertex : {corners.x, corners.y, corners.z}) {
                    include(draw.toWorld * glm::dvec4(mesh.positions[vertex], 1));
                }
            }
        }
    }

    /// Scans have air around them, so the frame closes in on what shows, by up to a factor of two.
    void include(const VolumeDraw& draw) {
        Framing whole = *this;
        whole.include(draw.volume().indexBounds(), draw.indexToWorld);
        if (draw.skipMap && !draw.skipMap->outline.empty()) {
            const double radius = 0.5 * cellSize * draw.scale * smallestEdge(draw.volume());
            for (const glm::vec3& cell : draw.skipMap->outline) {
                include(draw.indexToWorld * glm::dvec4(cell, 1), radius);
            }
            distance = std::clamp(distance, whole.distance / 2, whole.distance);
        } else {
            distance = whole.distance;
        }
        nearest = whole.nearest;
    }

    double distance = 0;
    /// How far the data reaches from the focal point towards the eye.
    double nearest = 0;

private:
    glm::dmat3 toPose_;
    glm::dvec3 focalPoint_;
    Box limits_;
    bool orthographic_;
    glm::dvec2 slopes_;
};

void checkCamera(const Camera& camera, glm::dvec3 up) {
    if (!(camera.viewAngle > 0 && camera.viewAngle < 180) || !(camera.zoom > 0)) {
        throw Error(
            "the camera's view angle must be between 0 and 180 degrees, and its zoom above 0");
    }
    if (!(glm::length(up) > 0) || !(glm::length(camera.viewUp.value_or(up)) > 0)) {
        throw Error("the up direction is zero");
    }
    if (camera.position && camera.position == camera.focalPoint) {
        throw Error("the camera's position is its focal point");
    }
    if (camera.position && camera.focalPoint && camera.viewUp &&
        areParallel(*camera.position - *camera.focalPoint, *camera.viewUp)) {
        throw Error("the camera looks along its own view-up direction");
    }
}

Box framedBox(const Scene& scene, const Plan& plan) {
    const Box cropped = scene.crop ? Box{glm::max(plan.bounds.low, scene.crop->low),
                                         glm::min(plan.bounds.high, scene.crop->high)}
                                   : plan.bounds;
    return cropped.empty() ? Box{glm::dvec3(-1), glm::dvec3(1)} : cropped;
}

} // namespace

Camera fitCamera(const Scene& scene, const Plan& plan) {
    const Camera& given = scene.camera;
    const glm::dvec3 sceneUp =
        given.position && given.focalPoint && given.viewUp ? *given.viewUp : scene.upDirection();
    checkCamera(given, sceneUp);
    const Box box = framedBox(scene, plan);
    const glm::dvec3 front = frontOf(glm::normalize(sceneUp));
    glm::dvec3 focalPoint = given.focalPoint.value_or(box.center());
    if (given.position == focalPoint) {
        focalPoint -= front * std::max(glm::length(box.size()) / 2, 1e-6);
    }

    const bool turned = given.azimuth != 0 || given.elevation != 0;
    const glm::dvec3 usual = turned ? front : defaultDirection(plan, box, glm::normalize(sceneUp));
    const glm::dvec3 up = given.viewUp.value_or(sceneUp);
    Pose pose = poseAt(given.position ? *given.position - focalPoint : usual, up);
    pose.turn(given.azimuth, areParallel(pose.back, up) ? pose.up : up);
    pose.turn(-given.elevation, pose.right());

    double slope = std::tan(glm::radians(given.viewAngle) / 2) / given.zoom;
    double distance = given.position ? glm::distance(*given.position, focalPoint) : 0;
    if (!given.position) {
        Framing framing(scene, pose, focalPoint, box);
        for (const Draw* draw : plan.draws()) {
            framing.include(*draw);
        }
        for (const VolumeDraw& draw : plan.volumes) {
            framing.include(draw);
        }
        const double fitted = framing.distance > 0 ? framing.distance : 1;
        // The eye stays outside the data. An orthographic view keeps its height as it backs away.
        distance = std::max(fitted, 1.05 * framing.nearest);
        slope *= given.orthographic ? fitted / distance : 1;
    }
    return {.position =
                given.position && !turned ? *given.position : focalPoint + pose.back * distance,
            .focalPoint = focalPoint,
            .viewUp = pose.up,
            .viewAngle = glm::degrees(2 * std::atan(slope)),
            .orthographic = given.orthographic};
}

} // namespace lamina::prepare
