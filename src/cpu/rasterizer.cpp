#include "cpu/rasterizer.hpp"

#include "base/parallel.hpp"

#include <algorithm>

namespace lamina::cpu {
namespace {

constexpr std::size_t clustersPerTask = 32;

} // namespace

void Rasterizer::draw(const SurfaceJob& job, const Target& target, const std::stop_token& stop) {
    bins_.resize(threadCount());
    for (Bins& bins : bins_) {
        // A cancelled frame may have left some behind.
        bins.tiles.resize(target.grid.tileCount());
        std::ranges::for_each(bins.tiles, [](auto& tile) { tile.clear(); });
    }
    occluders_.resize(target.grid.tiles * tileSide);

    const auto finishTiles = [&](prepare::Occluders* occluders) {
        parallelRuns(target.grid.tileCount(), 4, [&](std::size_t first, std::size_t end) {
            checkStop(stop);
            for (std::size_t tile = first; tile < end; ++tile) {
                rasterizeTile(job, bins_, target, tile, occluders);
            }
        });
    };
    const auto waves = job.waves();
    bool occluded = target.ceiling != nullptr;
    if (occluded) {
        finishTiles(&occluders_);
    }
    for (const std::vector<prepare::Candidate>& wave : waves) {
        std::ranges::for_each(bins_, [](Bins& bins) { bins.triangles.clear(); });
        const std::size_t grain =
            std::clamp<std::size_t>(wave.size() / (8 * bins_.size()), 1, clustersPerTask);
        parallelRuns(wave.size(), grain, [&](std::size_t first, std::size_t end) {
            checkStop(stop);
            std::array<ClusterTask, clustersPerTask> tasks{};
            std::size_t count = 0;
            for (const prepare::Candidate& candidate :
                 std::span(wave).subspan(first, end - first)) {
                if (!occluded || !occluders_.hide(candidate.seen.footprint)) {
                    tasks.at(count++) = {candidate.cluster, candidate.seen.cut};
                }
            }
            rasterizeClusters(job, std::span(tasks).first(count), target, bins_[threadIndex()]);
        });
        finishTiles(&wave == &waves.back() ? nullptr : &occluders_);
        occluded = true;
    }
}

} // namespace lamina::cpu
