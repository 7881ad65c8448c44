#include "prepare/draw_order.hpp"

#include "base/parallel.hpp"

#include <lamina/error.hpp>

#include <algorithm>

namespace lamina::prepare {

ClusterList::ClusterList(std::span<const Draw> draws, const Plan& plan, const View& seenIn)
    : view(&seenIn) {
    for (const Draw& draw : draws) {
        for (const Cluster& cluster : draw.clusters) {
            entries.push_back({static_cast<std::int32_t>(items.size()),
                               static_cast<std::int32_t>(cluster.first)});
            clusters.push_back(&cluster);
        }
        items.push_back({&draw, {draw, plan, seenIn}});
    }
    if (clusters.size() >= INT32_MAX / clusterSize) {
        throw Error("a scene may have at most 2 billion faces");
    }
}

std::vector<std::vector<Candidate>> ClusterList::waves(std::size_t most) const {
    const auto runs = mapRuns(clusters.size(), 2048, [&](std::size_t first, std::size_t end) {
        std::vector<Candidate> found;
        found.reserve(end - first);
        for (std::size_t i = first; i < end; ++i) {
            if (const auto seen =
                    seeCluster(*clusters[i], items[entries[i].item].uniforms, *view)) {
                found.push_back({static_cast<std::uint32_t>(i), *seen});
            }
        }
        return found;
    });
    std::vector<Candidate> all;
    for (const auto& run : runs) {
        all.append_range(run);
    }
    const std::size_t count = std::clamp<std::size_t>(all.size() / 400, 1, most);
    std::vector<float> sample;
    for (std::size_t i = 0; i < all.size(); i += (all.size() / 256) | 1) {
        sample.push_back(all[i].seen.footprint.closeness);
    }
    std::ranges::sort(sample, std::greater());
    std::vector<std::vector<Candidate>> groups(count);
    for (const Candidate& candidate : all) {
        std::size_t wave = 0;
        for (std::size_t i = 1; i < count; ++i) {
            wave += candidate.seen.footprint.closeness < sample[i * sample.size() / count] ? 1 : 0;
        }
        groups[wave].push_back(candidate);
    }
    return groups;
}

void Occluders::resize(glm::ivec2 frame) {
    squares_ = (frame + side - 1) / side;
    furthest_.resize(indexOf({0, squares_.y}));
}

bool Occluders::hide(const Footprint& footprint) const {
    const glm::vec2 last(squares_ * side - 1);
    const glm::ivec2 low = glm::ivec2(glm::clamp(footprint.low, glm::vec2(0), last)) / side;
    const glm::ivec2 high = glm::ivec2(glm::clamp(footprint.high, glm::vec2(0), last)) / side;
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            if (furthest_[indexOf({x, y})] <= footprint.closeness) {
                return false;
            }
        }
    }
    return true;
}

} // namespace lamina::prepare
