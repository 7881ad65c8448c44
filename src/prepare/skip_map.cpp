#include "prepare/skip_map.hpp"

#include "base/parallel.hpp"
#include "prepare/octants.hpp"

#include <algorithm>
#include <utility>

namespace lamina::prepare {
namespace {

using Distance = std::uint8_t;
constexpr Distance furthest = 254;

/// out[i] = the least of in[i - step], in[i] and in[i + step], within `in`.
void leastOfThree(std::span<const Distance> in, std::size_t step, Distance* __restrict out) {
    const std::size_t count = in.size();
    const Distance* __restrict from = in.data();
    std::copy_n(from, count, out);
    for (std::size_t i = step; i < count; ++i) {
        out[i] = std::min(out[i], from[i - step]);
    }
    for (std::size_t i = step; i < count; ++i) {
        out[i - step] = std::min(out[i - step], from[i]);
    }
}

/// Passes distances between the slabs of `cells`, each of which already knows its own. Slabs are
/// rows of `width` cells or layers of such rows.
void spread(std::span<Distance> cells, std::size_t slab, std::size_t width) {
    std::vector<Distance> alongRows(slab);
    std::vector<Distance> nearest(slab);
    const auto relax = [&](std::size_t from, std::size_t to) {
        for (std::size_t row = 0; row < slab; row += width) {
            leastOfThree(cells.subspan(from + row, width), 1, &alongRows[row]);
        }
        leastOfThree(alongRows, width, nearest.data());
        const Distance* __restrict beside = nearest.data();
        Distance* __restrict out = &cells[to];
        for (std::size_t i = 0, count = slab; i < count; ++i) {
            out[i] = std::min(out[i], static_cast<Distance>(beside[i] + 1));
        }
    };
    for (std::size_t at = slab; at < cells.size(); at += slab) {
        relax(at - slab, at);
    }
    for (std::size_t at = cells.size() - slab; at > 0; at -= slab) {
        relax(at, at - slab);
    }
}

void spreadAlongRow(std::span<Distance> row) {
    int distance = furthest;
    const auto pass = [&](Distance& cell) {
        cell = static_cast<Distance>(distance = std::min<int>(cell, distance + 1));
    };
    std::ranges::for_each(row, pass);
    std::ranges::for_each(row.rbegin(), row.rend(), pass);
}

/// Nothing shows at stored values below this.
float firstVisibleValue(const TransferTable& table, std::optional<float> isoBin) {
    const auto clearBins =
        std::ranges::upper_bound(table.sums, 0, {}, &glm::ivec4::w) - table.sums.begin() - 1;
    return (isoBin.value_or(static_cast<float>(clearBins) - 0.51F) - table.binOffset) /
           table.binScale;
}

/// Makes one layer's entries. Only the cells at a surface are looked into, and not those at the
/// volume's faces, which also stand for what lies just outside.
void fillLayer(const VolumeData& volume, const Cells& cells, int z, float limit,
               const Distance* distances, SkipMap::Entry* entries) {
    const std::size_t layer =
        static_cast<std::size_t>(cells.size.x) * static_cast<std::size_t>(cells.size.y);
    const std::size_t first = layer * static_cast<std::size_t>(z);
    for (std::size_t i = first; i < first + layer; ++i) {
        entries[i] = {distances[i], 0};
    }
    std::vector<int> xs;
    std::vector<std::uint8_t> octants(static_cast<std::size_t>(cells.size.x));
    for (int y = 1; y + 1 < cells.size.y && z > 0 && z + 1 < cells.size.z; ++y) {
        const std::size_t row = first + (static_cast<std::size_t>(y) * cells.size.x);
        xs.clear();
        for (int x = 1; x + 1 < cells.size.x; ++x) {
            if (distances[row + x] == 0 && cells.ranges[row + x].x < limit) {
                xs.push_back(x);
            }
        }
        // So many in one row are no surface but noise around the limit, which fills every octant.
        constexpr std::size_t mostInRow = 64;
        if (xs.size() > mostInRow) {
            continue;
        }
        findEmptyOctants(volume, xs, y, z, limit, octants.data());
        for (std::size_t i = 0; i < xs.size(); ++i) {
            entries[row + xs[i]].emptyOctants = octants[i];
        }
    }
}

} // namespace

SkipMap::SkipMap(const VolumeData& volume, const Cells& cells, const TransferTable& table,
                 std::optional<float> isoBin)
    : size(cells.size), entries(cells.ranges.size() + 1) {
    const Buffer<Distance> distances(cells.ranges.size());
    const auto counts = [&](glm::vec2 range) {
        if (isoBin) {
            const glm::vec2 bins = range * table.binScale + table.binOffset;
            return bins.x <= *isoBin && *isoBin <= bins.y;
        }
        return table.sums[table.binOf(range.y) + 1].w > table.sums[table.binOf(range.x)].w &&
               range.x <= range.y;
    };
    const auto width = static_cast<std::size_t>(size.x);
    const std::size_t layerSize = width * static_cast<std::size_t>(size.y);
    const auto outlines =
        mapRuns(static_cast<std::size_t>(size.z), 1, [&](std::size_t z, std::size_t) {
            std::vector<glm::vec3> ends;
            for (std::size_t y = 0; std::cmp_less(y, size.y); ++y) {
                const std::size_t start = (z * layerSize) + (y * width);
                const auto row = distances.subspan(start, width);
                std::ranges::transform(
                    cells.ranges.subspan(start, width), row.begin(),
                    [&](glm::vec2 range) { return counts(range) ? Distance{0} : furthest; });
                if (const auto first = std::ranges::find(row, 0); first != row.end()) {
                    ends.emplace_back(first - row.begin(), y, z);
                    ends.emplace_back(
                        row.rend() - std::ranges::find(row.rbegin(), row.rend(), 0) - 1, y, z);
                    spreadAlongRow(row);
                }
            }
            spread(distances.subspan(z * layerSize, layerSize), width, width);
            return ends;
        });
    spread(distances, layerSize, width);
    const float limit = firstVisibleValue(table, isoBin);
    parallelFor(static_cast<std::size_t>(size.z), [&](std::size_t z) {
        fillLayer(volume, cells, static_cast<int>(z), limit, distances.data(), entries.data());
    });
    entries.back() = {};

    for (const auto& ends : outlines) {
        for (const glm::vec3 cell : ends) {
            outline.push_back((cell + 0.5F) * float{cellSize});
            occupied.include(Box{glm::dvec3(cell) * double{cellSize},
                                 (glm::dvec3(cell) + 1.0) * double{cellSize}});
        }
    }
}

} // namespace lamina::prepare
