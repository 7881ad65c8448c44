#include "prepare/texture_levels.hpp"

#include "base/parallel.hpp"
#include "scene/mip.hpp"

#include <glm/geometric.hpp>

#include <algorithm>
#include <cmath>

namespace lamina::prepare {
namespace {

/// The fewest UV units of set 0 that a pixel of the draw spans.
double leastUvPerPixel(const Draw& draw, const View& view) {
    const glm::dmat4 toView = view.worldToView * draw.toWorld;
    const glm::mat4 toClip(view.viewToClip() * toView);
    const glm::dmat3 axes(toView);
    const double scale =
        std::max({glm::length(axes[0]), glm::length(axes[1]), glm::length(axes[2])});
    double least = std::numeric_limits<double>::infinity();
    for (const Cluster& cluster : draw.clusters) {
        const Footprint footprint = footprintOf(cluster.center, cluster.halfSize, toClip);
        if (footprint.touches(view.size)) {
            const double nearest = view.near / std::min(1.0F, footprint.closeness);
            least = std::min(least, cluster.uvDensity * view.pixelSize(nearest) / scale);
        }
    }
    return least;
}

int levelFor(const Lookup& lookup, double uvPerPixel, float bias) {
    if (lookup.uvSet != 0 || lookup.filter == Filter::Nearest) {
        return 0;
    }
    const glm::ivec2 size = lookup.image->image.size();
    const double texelsPerUv =
        std::min(glm::length(glm::vec2(lookup.mapping[0]) * glm::vec2(size)),
                 glm::length(glm::vec2(lookup.mapping[1]) * glm::vec2(size)));
    // A level that the very nearest pixels would give a small share to is not worth four times the
    // memory.
    constexpr double negligibleShare = 0.3;
    const double level = std::log2(uvPerPixel * texelsPerUv) + bias + negligibleShare;
    return level > 0 ? static_cast<int>(std::min<double>(level, lastMipLevel(size))) : 0;
}

} // namespace

void loadTextures(const Plan& plan, const View& view, const std::stop_token& stop) {
    const std::vector<const Draw*> draws = plan.draws();
    const auto isFinest = [](const Lookup* lookup) {
        return !lookup->image || (lookup->image->chain && lookup->image->chain->base == 0);
    };
    const auto densities = mapRuns(draws.size(), 1, [&](std::size_t i, std::size_t) {
        return std::ranges::all_of(draws[i]->paint.lookups(), isFinest)
                   ? 0
                   : leastUvPerPixel(*draws[i], view);
    });
    std::unordered_map<PreparedImage*, int> levels;
    for (std::size_t i = 0; i < draws.size(); ++i) {
        for (const Lookup* lookup : draws[i]->paint.lookups()) {
            if (lookup->image) {
                const int level = levelFor(*lookup, densities[i], plan.levelBias);
                int& finest = levels.try_emplace(lookup->image.get(), level).first->second;
                finest = std::min(finest, level);
            }
        }
    }
    std::erase_if(levels, [](const auto& need) {
        return need.first->chain && need.first->chain->base <= need.second;
    });
    const std::vector<std::pair<PreparedImage*, int>> missing(levels.begin(), levels.end());
    parallelFor(missing.size(), [&](std::size_t i) {
        checkStop(stop);
        const auto [prepared, level] = missing[i];
        prepared->chain = std::make_shared<const MipChain>(prepared->image, level);
    });
}

} // namespace lamina::prepare
