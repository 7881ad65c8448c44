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

/// What all the draws together ask of one image.
struct Need {
    int level = INT32_MAX;
    /// Some read it in a way that charts do not describe.
    bool anywhere = false;
    std::vector<ChartFaces> faces;
    std::vector<std::shared_ptr<const PreparedMesh>> meshes;

    void add(const Draw& draw, const Lookup& lookup, int ownLevel) {
        const MeshData& mesh = *draw.mesh->mesh;
        level = std::min(level, ownLevel);
        const glm::mat3 transform(lookup.mapping[0], lookup.mapping[1], lookup.mapping[3]);
        const bool affine = glm::transpose(transform)[2] == glm::vec3(0, 0, 1);
        anywhere = anywhere || !lookup.uvSet || !affine || mesh.isPointCloud() ||
                   lookup.wrapU != lookup.wrapV ||
                   (lookup.wrapU != Wrap::Repeat &&
                    (transform != glm::mat3(1) || lookup.wrapU == Wrap::Mirror));
        if (!anywhere) {
            faces.push_back({&mesh, draw.clusters, *lookup.uvSet, transform});
            meshes.push_back(draw.mesh);
        }
    }
};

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
    std::unordered_map<PreparedImage*, Need> needs;
    for (std::size_t i = 0; i < draws.size(); ++i) {
        for (const Lookup* lookup : draws[i]->paint.lookups()) {
            if (lookup->image) {
                needs[lookup->image.get()].add(*draws[i], *lookup,
                                               levelFor(*lookup, densities[i], plan.levelBias));
            }
        }
    }
    std::vector<std::pair<PreparedImage*, Need*>> missing;
    // NOLINTNEXTLINE(bugprone-nondeterministic-pointer-iteration-order): each stands alone
    for (auto& [image, need] : needs) {
        if (need.anywhere) {
            need.faces.clear();
        }
        if (!image->chain || image->chain->base > need.level || image->faces != need.faces) {
            missing.emplace_back(image, &need);
        }
    }
    parallelFor(missing.size(), [&](std::size_t i) {
        checkStop(stop);
        const auto [image, need] = missing[i];
        image->chain = std::make_shared<const MipChain>(image->image, need->level, need->faces);
        image->faces = std::move(need->faces);
        image->meshes = std::move(need->meshes);
    });
}

} // namespace lamina::prepare
