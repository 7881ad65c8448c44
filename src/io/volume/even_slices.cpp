#include "io/volume/even_slices.hpp"

#include "base/parallel.hpp"
#include "scene/voxels.hpp"

#include <glm/matrix.hpp>

#include <cmath>

namespace lamina::io {
namespace {

/// One stored slice, moved by whole pixels to where the even grid has it.
struct Source {
    const std::byte* voxels;
    glm::ivec2 shift;
};

template <class T>
void blendSlices(glm::ivec2 size, std::size_t channels, Source a, Source b, float share, T* out) {
    using Real = std::conditional_t<(sizeof(T) > 2), double, float>;
    const std::size_t length = channels * static_cast<std::size_t>(size.x);
    std::array<std::vector<T>, 2> rows{std::vector<T>(length), std::vector<T>(length)};
    const auto fetch = [&](const Source& source, int y, std::vector<T>& row) {
        const std::byte* from =
            source.voxels + (sizeof(T) * length * std::clamp(y - source.shift.y, 0, size.y - 1));
        std::memcpy(row.data(), from, sizeof(T) * length);
        for (int x = 0; x < size.x && source.shift.x != 0; ++x) {
            const std::size_t column = std::clamp(x - source.shift.x, 0, size.x - 1);
            std::memcpy(&row[channels * x], from + (sizeof(T) * channels * column),
                        sizeof(T) * channels);
        }
    };
    for (int y = 0; y < size.y; ++y, out += length) {
        fetch(a, y, rows[0]);
        fetch(b, y, rows[1]);
        for (std::size_t x = 0; x < length; ++x) {
            const Real value = rows[0][x] + (share * (static_cast<Real>(rows[1][x]) - rows[0][x]));
            out[x] = static_cast<T>(std::is_integral_v<T> ? value + std::copysign(Real(0.5), value)
                                                          : value);
        }
    }
}

/// `places` are the slices' origins as indices of a grid with `depth` slices.
void resample(VolumeData& volume, std::span<const glm::dvec3> places, int depth) {
    const std::size_t sliceBytes = volume.voxels.size() / places.size();
    requireMemory(static_cast<double>(sliceBytes) * depth, "the evenly resampled volume");
    const Buffer<std::byte> voxels(sliceBytes * static_cast<std::size_t>(depth));
    const auto sourceOf = [&](std::size_t i) {
        return Source{&volume.voxels[i * sliceBytes],
                      glm::clamp(glm::round(glm::dvec2(places[i])), -1e6, 1e6)};
    };
    parallelFor(static_cast<std::size_t>(depth), [&](std::size_t slice) {
        const auto z = static_cast<double>(slice);
        const auto above = static_cast<std::size_t>(
            std::ranges::upper_bound(places.begin() + 1, places.end() - 1, z, {},
                                     [](glm::dvec3 p) { return p.z; }) -
            places.begin());
        const double share =
            (z - places[above - 1].z) / std::max(places[above].z - places[above - 1].z, 1e-9);
        visitVoxels(volume, [&](auto stored) {
            using Value = decltype(stored)::Value;
            blendSlices(volume.size, voxelBytes(volume.type) / sizeof(Value), sourceOf(above - 1),
                        sourceOf(above), static_cast<float>(std::clamp(share, 0.0, 1.0)),
                        reinterpret_cast<Value*>(&voxels[slice * sliceBytes]));
        });
    });
    volume.size.z = depth;
    volume.voxels = voxels.share();
}

} // namespace

bool placeSlices(VolumeData& volume, std::span<const glm::dvec3> positions) {
    glm::dmat4& matrix = volume.indexToWorld;
    matrix[3] = {positions.front(), 1};
    if (positions.size() == 1) {
        return false;
    }
    const auto steps = static_cast<double>(positions.size() - 1);
    matrix[2] = {(positions.back() - positions.front()) / steps, 0};
    const glm::dmat4 toIndex = glm::inverse(matrix);
    std::vector<glm::dvec3> places;
    bool even = true;
    double narrowest = 1;
    for (const glm::dvec3& position : positions) {
        const glm::dvec3 place = toIndex * glm::dvec4(position, 1);
        if (!std::isfinite(place.x + place.y + place.z)) {
            return false;
        }
        // Positions are printed with few decimals, so they miss the grid a little.
        even = even && glm::length(glm::dvec2(place)) < 0.5 &&
               std::abs(place.z - static_cast<double>(places.size())) < 0.06;
        narrowest = places.empty() ? narrowest : std::min(narrowest, place.z - places.back().z);
        places.push_back(place);
    }
    if (even) {
        return false;
    }
    // With the narrowest gap as the step, every slice of a series with holes lands on the grid.
    constexpr double mostGrowth = 8;
    const double gap = std::max(narrowest, 1 / mostGrowth);
    double newSteps = 0;
    bool onGrid = true;
    for (std::size_t i = 1; i < places.size(); ++i) {
        const double gaps = (places[i].z - places[i - 1].z) / gap;
        onGrid = onGrid && std::abs(gaps - std::round(gaps)) < 0.1;
        newSteps += std::round(gaps);
    }
    newSteps = std::max(1.0, onGrid ? newSteps : std::ceil(steps / gap));
    for (glm::dvec3& place : places) {
        place.z *= newSteps / steps;
    }
    matrix[2] *= steps / newSteps;
    resample(volume, places, static_cast<int>(newSteps) + 1);
    return true;
}

} // namespace lamina::io
