#include "cpu/rasterizer.hpp"

#include "base/parallel.hpp"
#include "prepare/culling.hpp"

#include <algorithm>

namespace lamina::cpu {
namespace {

constexpr std::size_t clustersPerTask = 32;

struct Candidate {
    ClusterTask task;
    prepare::Footprint footprint;
};

std::vector<Candidate> clustersInView(const SurfaceJob& job) {
    const auto runs = mapRuns(job.clusters.size(), 2048, [&](std::size_t first, std::size_t end) {
        std::vector<Candidate> found;
        found.reserve(end - first);
        for (std::size_t i = first; i < end; ++i) {
            const auto& uniforms = job.items[job.entries[i].item].uniforms;
            if (const auto seen = prepare::seeCluster(*job.clusters[i], uniforms, *job.view)) {
                found.push_back({{static_cast<std::uint32_t>(i), seen->cut}, seen->footprint});
            }
        }
        return found;
    });
    std::vector<Candidate> all;
    for (const auto& run : runs) {
        all.insert(all.end(), run.begin(), run.end());
    }
    return all;
}

/// Groups of like size from near to far, each in the file's order. What one draws hides the next.
std::vector<std::vector<Candidate>> intoWaves(const std::vector<Candidate>& candidates) {
    const std::size_t count = std::clamp<std::size_t>(candidates.size() / 400, 1, 4);
    std::vector<float> sample;
    for (std::size_t i = 0; i < candidates.size(); i += (candidates.size() / 256) | 1) {
        sample.push_back(candidates[i].footprint.closeness);
    }
    std::ranges::sort(sample, std::greater());
    std::vector<std::vector<Candidate>> waves(count);
    for (const Candidate& candidate : candidates) {
        std::size_t wave = 0;
        for (std::size_t i = 1; i < count; ++i) {
            wave += candidate.footprint.closeness < sample[i * sample.size() / count] ? 1 : 0;
        }
        waves[wave].push_back(candidate);
    }
    return waves;
}

} // namespace

bool Rasterizer::isHidden(const prepare::Footprint& footprint, const Grid& grid) const {
    const glm::vec2 last(grid.size - 1);
    const glm::ivec2 low = glm::ivec2(glm::clamp(footprint.low, glm::vec2(0), last)) / occluderSide;
    const glm::ivec2 high =
        glm::ivec2(glm::clamp(footprint.high, glm::vec2(0), last)) / occluderSide;
    const int rowLength = grid.tiles.x * tileSide / occluderSide;
    for (int y = low.y; y <= high.y; ++y) {
        for (int x = low.x; x <= high.x; ++x) {
            if (occluders_[(y * rowLength) + x] <= footprint.closeness) {
                return false;
            }
        }
    }
    return true;
}

void Rasterizer::draw(const SurfaceJob& job, const Target& target, const std::stop_token& stop) {
    bins_.resize(threadCount());
    for (Bins& bins : bins_) {
        // A cancelled frame may have left some behind.
        bins.tiles.resize(target.grid.tileCount());
        std::ranges::for_each(bins.tiles, [](auto& tile) { tile.clear(); });
    }
    occluders_.resize(target.grid.pixelCount() / occluderSide / occluderSide);

    const auto finishTiles = [&](float* occluders) {
        parallelRuns(target.grid.tileCount(), 4, [&](std::size_t first, std::size_t end) {
            checkStop(stop);
            for (std::size_t tile = first; tile < end; ++tile) {
                rasterizeTile(job, bins_, target, tile, occluders);
            }
        });
    };
    const auto waves = intoWaves(clustersInView(job));
    bool occluded = target.ceiling != nullptr;
    if (occluded) {
        finishTiles(occluders_.data());
    }
    for (const std::vector<Candidate>& wave : waves) {
        std::ranges::for_each(bins_, [](Bins& bins) { bins.triangles.clear(); });
        const std::size_t grain =
            std::clamp<std::size_t>(wave.size() / (8 * bins_.size()), 1, clustersPerTask);
        parallelRuns(wave.size(), grain, [&](std::size_t first, std::size_t end) {
            checkStop(stop);
            std::array<ClusterTask, clustersPerTask> tasks{};
            std::size_t count = 0;
            for (const Candidate& candidate : std::span(wave).subspan(first, end - first)) {
                if (!occluded || !isHidden(candidate.footprint, target.grid)) {
                    tasks.at(count++) = candidate.task;
                }
            }
            rasterizeClusters(job, std::span(tasks).first(count), target, bins_[threadIndex()]);
        });
        finishTiles(&wave == &waves.back() ? nullptr : occluders_.data());
        occluded = true;
    }
}

} // namespace lamina::cpu
