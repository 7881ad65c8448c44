#include "io/surface/vertices.hpp"

#include <lamina/error.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace lamina::io {
namespace {

glm::dvec3 chooseOrigin(std::span<const glm::dvec3> positions) {
    glm::dvec3 origin(0);
    for (int axis = 0; axis < 3; ++axis) {
        // The median, because some files hold an unused vertex at zero.
        std::vector<double> values;
        for (std::size_t i = 0; i < positions.size(); i += (positions.size() / 64) + 1) {
            if (std::isfinite(positions[i][axis])) {
                values.push_back(positions[i][axis]);
            }
        }
        std::ranges::sort(values);
        const double median = values.empty() ? 0 : values[values.size() / 2];
        origin[axis] = std::abs(median) < 256 ? 0 : std::round(median);
    }
    return origin;
}

bool isFinite(glm::vec3 point) {
    return std::isfinite(point.x) && std::isfinite(point.y) && std::isfinite(point.z);
}

template <class T> void keepMeasured(Array<T>& values, const Array<glm::vec3>& positions) {
    std::vector<T> kept;
    for (std::size_t i = 0; i < std::min(values.size(), positions.size()); ++i) {
        if (isFinite(positions[i])) {
            kept.push_back(values[i]);
        }
    }
    values = std::move(kept);
}

} // namespace

void Positions::append(std::span<const glm::dvec3> points, double growth) {
    if (values.empty()) {
        origin = chooseOrigin(points);
    }
    makeRoom(values, points.size(), growth);
    values.resize(values.size() + points.size());
    std::ranges::transform(
        points, values.end() - std::ssize(points),
        [offset = origin](glm::dvec3 point) { return glm::vec3(point - offset); });
}

Array<glm::uvec3> separateTriangles(std::size_t count) {
    const Buffer<glm::uvec3> triangles(count);
    auto* indices = reinterpret_cast<std::uint32_t*>(triangles.data());
    std::iota(indices, indices + (3 * count), 0U);
    return triangles.share();
}

void dropUnmeasuredPoints(MeshData& cloud) {
    const Array<glm::vec3> positions = cloud.positions;
    if (!cloud.isPointCloud() || std::ranges::all_of(positions, isFinite)) {
        return;
    }
    keepMeasured(cloud.positions, positions);
    keepMeasured(cloud.normals.values, positions);
    keepMeasured(cloud.colors.values, positions);
    for (auto& uvs : cloud.uvSets) {
        keepMeasured(uvs.values, positions);
    }
    if (cloud.positions.empty()) {
        throw Error("none of its points has finite coordinates");
    }
}

} // namespace lamina::io
