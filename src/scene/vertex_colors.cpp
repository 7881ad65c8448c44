#include <lamina/vertex_colors.hpp>

#include <algorithm>
#include <map>
#include <numeric>

namespace lamina {
namespace {

/// The share of `colors` that their `count` commonest tones have, with `droppedBits` ignored.
double commonestShare(std::span<const Rgba> colors, std::size_t count, int droppedBits) {
    std::map<int, int> tones;
    for (const Rgba color : colors) {
        const glm::ivec3 tone = glm::ivec3(color) >> droppedBits;
        ++tones[(tone.r << 16) | (tone.g << 8) | tone.b];
    }
    std::vector<int> counts;
    std::ranges::transform(tones, std::back_inserter(counts),
                           [](const auto& tone) { return tone.second; });
    std::ranges::sort(counts, std::greater());
    counts.resize(count);
    return std::reduce(counts.begin(), counts.end()) / static_cast<double>(colors.size());
}

} // namespace

bool hasPhotoColors(const MeshData& mesh) {
    if (mesh.colors.values.empty()) {
        return false;
    }
    std::vector<Rgba> sample;
    const std::size_t step = (mesh.primitiveCount() / 1500) | 1;
    for (std::size_t i = 0; i < mesh.primitiveCount(); i += step) {
        const glm::uvec3 at = mesh.isPointCloud() ? glm::uvec3(i) : mesh.cornersOf(mesh.colors)[i];
        sample.insert(sample.end(), {mesh.colors.values[at.x], mesh.colors.values[at.y],
                                     mesh.colors.values[at.z]});
    }
    const bool fewFlatColors = sample.size() > 600 && commonestShare(sample, 8, 0) > 0.95;
    return commonestShare(sample, 1, 2) <= 0.5 && !fewFlatColors;
}

bool hasVertexAlpha(const MeshData& mesh) {
    // A writer that has no alpha to give may fill the channel with zeros.
    const auto allAre = [&](std::uint8_t alpha) {
        return std::ranges::all_of(mesh.colors.values,
                                   [&](Rgba color) { return color.a == alpha; });
    };
    return !allAre(255) && !allAre(0);
}

} // namespace lamina
