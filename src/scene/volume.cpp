#include <lamina/volume.hpp>

#include "base/parallel.hpp"
#include "scene/voxels.hpp"

#include <lamina/error.hpp>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

#include <array>
#include <cmath>
#include <format>
#include <mutex>
#include <random>
#include <utility>

namespace lamina {

struct Volume::State {
    VolumeData data;
    glm::dmat4 worldToIndex{1};
    std::once_flag rangeKnown;
    glm::dvec2 range{0};
    std::once_flag sampleKnown;
    std::vector<float> sample;
};

namespace {

/// Low above high if no value is finite.
template <class Voxels> glm::dvec2 finiteRange(Voxels voxels, std::size_t first, std::size_t end) {
    // Every x86-64 has vector minima of signed 16-bit values, but not of unsigned ones.
    constexpr int shift = std::is_same_v<typename Voxels::Value, std::uint16_t> ? 1 << 15 : 0;
    using Value = std::conditional_t<shift != 0, std::int16_t, typename Voxels::Value>;
    Value low = std::numeric_limits<Value>::max();
    Value high = std::numeric_limits<Value>::lowest();
    for (std::size_t i = first; i < end; ++i) {
        const auto value = static_cast<Value>(voxels[i] - shift);
        if (std::is_integral_v<Value> || std::isfinite(value)) {
            low = std::min(low, value);
            high = std::max(high, value);
        }
    }
    return {low + shift, high + shift};
}

glm::dvec2 realRange(const VolumeData& data) {
    const auto runs = mapRuns(data.voxelCount(), 1 << 17, [&](std::size_t first, std::size_t end) {
        return visitVoxels(data, [&](auto voxels) { return finiteRange(voxels, first, end); });
    });
    glm::dvec2 range = runs.front();
    for (const glm::dvec2& run : runs) {
        range = {std::min(range.x, run.x), std::max(range.y, run.y)};
    }
    if (range.x > range.y) {
        return {0, 0};
    }
    range = range * data.slope + data.intercept;
    return {std::min(range.x, range.y), std::max(range.x, range.y)};
}

std::vector<float> takeSample(const VolumeData& data) {
    constexpr std::size_t most = 1 << 16;
    const std::size_t total = data.voxelCount();
    const std::size_t stride = (total + most - 1) / most;
    // A fixed stride would fall in step with the rows. The seed is fixed so that pictures repeat.
    std::minstd_rand jitter(1);
    std::vector<float> sample;
    for (std::size_t first = 0; first < total; first += stride) {
        const double stored = storedValue(data, std::min(total - 1, first + (jitter() % stride)));
        const auto value = static_cast<float>((stored * data.slope) + data.intercept);
        if (std::isfinite(value)) {
            sample.push_back(value);
        }
    }
    std::ranges::sort(sample);
    return sample;
}

bool isUsablePlacement(const glm::dmat4& matrix) {
    const glm::dmat3 axes(matrix);
    const double boxVolume = glm::length(axes[0]) * glm::length(axes[1]) * glm::length(axes[2]);
    return std::abs(glm::determinant(axes)) > 1e-9 * boxVolume &&
           std::isfinite(boxVolume + glm::length(matrix[3]));
}

} // namespace

std::size_t voxelBytes(VoxelType type) {
    constexpr std::array<std::size_t, 9> sizes{1, 1, 2, 2, 4, 4, 4, 8, 3};
    return sizes.at(std::to_underlying(type));
}

Volume::Volume(VolumeData data) : state_(std::make_shared<State>()) {
    const glm::dvec3 size = data.size;
    const double bytes = size.x * size.y * size.z * static_cast<double>(voxelBytes(data.type));
    if (std::min({size.x, size.y, size.z}) < 1 ||
        bytes != static_cast<double>(data.voxels.size())) {
        throw Error(std::format("{} x {} x {} voxels do not match {} bytes of data", size.x, size.y,
                                size.z, data.voxels.size()));
    }
    if (!isUsablePlacement(data.indexToWorld)) {
        throw Error("the volume's spacing or axis directions are zero, parallel or not finite");
    }
    if (data.slope == 0 || !std::isfinite(data.slope + data.intercept)) {
        throw Error("the volume's value scale is zero or not finite");
    }
    state_->worldToIndex = glm::inverse(data.indexToWorld);
    state_->data = std::move(data);
}

const VolumeData& Volume::operator*() const {
    return state_->data;
}

Box Volume::indexBounds() const {
    const glm::ivec3 size = state_->data.size;
    const glm::dvec3 margin = 0.5 * glm::dvec3(glm::equal(size, glm::ivec3(1)));
    return {-margin, glm::dvec3(size - 1) + margin};
}

glm::dvec3 Volume::spacing() const {
    const glm::dmat3 axes(state_->data.indexToWorld);
    return {glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])};
}

glm::dvec2 Volume::range() const {
    std::call_once(state_->rangeKnown, [&] { state_->range = realRange(state_->data); });
    return state_->range;
}

std::span<const float> Volume::sortedSample() const {
    std::call_once(state_->sampleKnown, [&] { state_->sample = takeSample(state_->data); });
    return state_->sample;
}

std::optional<double> Volume::valueAt(const glm::dvec3& world) const {
    const VolumeData& data = state_->data;
    // A position typed with a few decimals may miss an outer voxel centre by this much.
    constexpr double slack = 1e-3;
    const glm::dvec3 index(state_->worldToIndex * glm::dvec4(world, 1));
    const Box inside = indexBounds();
    if (!glm::all(glm::greaterThanEqual(index, inside.low - slack)) ||
        !glm::all(glm::lessThanEqual(index, inside.high + slack))) {
        return std::nullopt;
    }
    const glm::dvec3 at = glm::clamp(index, glm::dvec3(0), glm::dvec3(data.size - 1));
    const Box cell{glm::floor(at), glm::floor(at) + 1.0};
    double sum = 0;
    for (int i = 0; i < 8; ++i) {
        const glm::dvec3 nearness = 1.0 - glm::abs(cell.corner(i) - at);
        if (const double weight = nearness.x * nearness.y * nearness.z; weight > 1e-12) {
            sum += weight * storedValue(data, voxelIndex(data, cell.corner(i)));
        }
    }
    return std::isfinite(sum) ? std::optional((sum * data.slope) + data.intercept) : std::nullopt;
}

} // namespace lamina
