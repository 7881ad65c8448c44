#include "output/palette.hpp"

#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <climits>
#include <numeric>

// Colours are chosen by splitting the group with the most variance (Wan, Prusinkiewicz and Wong,
// "Variance-based color image quantization", 1990), then polished by k-means.
namespace lamina::output {
namespace {

constexpr std::size_t mostColors = 255;

bool isSolid(Rgba pixel) {
    return pixel.a >= 128;
}

std::uint32_t keyOf(Rgba pixel) {
    return (pixel.r << 16U) | (pixel.g << 8U) | pixel.b;
}

struct Tally {
    glm::dvec3 color;
    double count;
};

std::vector<Tally> tallied(std::vector<Rgba> samples) {
    std::ranges::sort(samples, {}, keyOf);
    std::vector<Tally> tallies;
    for (const glm::dvec3 color : samples) {
        if (tallies.empty() || tallies.back().color != color) {
            tallies.push_back({color, 0});
        }
        ++tallies.back().count;
    }
    return tallies;
}

struct ColorGroup {
    explicit ColorGroup(std::span<Tally> tallies) : members(tallies) {
        for (const Tally& tally : members) {
            sum += glm::dvec4(tally.color, 1) * tally.count;
        }
        for (const Tally& tally : members) {
            const glm::dvec3 offset = tally.color - mean();
            spread += offset * offset * tally.count;
        }
    }
    glm::dvec3 mean() const { return glm::dvec3(sum) / sum.w; }
    double error() const { return spread.x + spread.y + spread.z; }

    std::span<Tally> members;
    glm::dvec4 sum{0};
    glm::dvec3 spread{0};
};

std::vector<glm::dvec4> splitByVariance(std::span<Tally> tallies) {
    std::vector<ColorGroup> groups{ColorGroup(tallies)};
    while (groups.size() < std::min(mostColors, tallies.size())) {
        ColorGroup& worst = *std::ranges::max_element(groups, {}, &ColorGroup::error);
        const auto axis = std::ranges::max({0, 1, 2}, {}, [&](int a) { return worst.spread[a]; });
        const double middle = worst.mean()[axis];
        const std::span<Tally> upper = std::ranges::partition(
            worst.members, [&](const Tally& tally) { return tally.color[axis] < middle; });
        worst = ColorGroup(worst.members.first(worst.members.size() - upper.size()));
        groups.emplace_back(upper);
    }
    std::vector<glm::dvec4> sums(groups.size());
    std::ranges::transform(groups, sums.begin(), &ColorGroup::sum);
    return sums;
}

} // namespace

void sampleColors(const Picture& picture, std::vector<Rgba>& samples) {
    constexpr std::size_t wanted = 1 << 16;
    std::size_t step = 1 + (picture.pixels.size() / wanted);
    // A step that shares a factor with the width would never visit some columns.
    while (std::gcd(step, picture.size.x) != 1) {
        ++step;
    }
    for (std::size_t i = 0; i < picture.pixels.size(); i += step) {
        if (isSolid(picture.pixels[i])) {
            samples.push_back(picture.pixels[i]);
        }
    }
}

Palette::Palette(std::vector<Rgba> samples) : known_(1 << 24) {
    if (samples.empty()) {
        samples.emplace_back(0);
    }
    std::vector<Tally> tallies = tallied(std::move(samples));
    setColors(splitByVariance(tallies));
    constexpr int polishingRounds = 3;
    for (int round = 0; round < polishingRounds; ++round) {
        std::vector<glm::dvec4> sums(colors_.size(), glm::dvec4(0));
        for (const Tally& tally : tallies) {
            sums[nearest(tally.color)] += glm::dvec4(tally.color, 1) * tally.count;
        }
        setColors(sums);
    }
}

void Palette::setColors(const std::vector<glm::dvec4>& weightedSums) {
    colors_.assign(1, glm::u8vec3(0));
    for (const glm::dvec4& sum : weightedSums) {
        if (sum.w > 0) {
            colors_.emplace_back(glm::round(glm::dvec3(sum) / sum.w));
        }
    }
    constexpr int outOfReach = 1000;
    for (int c = 0; c < 3; ++c) {
        channels_[c].fill(outOfReach);
        for (std::size_t i = 1; i < colors_.size(); ++i) {
            channels_[c][i] = colors_[i][c];
        }
    }
}

std::uint8_t Palette::nearest(glm::ivec3 color) const {
    // The entry rides in the low byte of its distance.
    int best = INT_MAX;
    for (int i = 0; i < 256; ++i) {
        const int r = channels_[0][i] - color.r;
        const int g = channels_[1][i] - color.g;
        const int b = channels_[2][i] - color.b;
        best = std::min(best, (((r * r) + (g * g) + (b * b)) << 8) | i);
    }
    return static_cast<std::uint8_t>(best);
}

Palette::Indexed Palette::apply(const Picture& picture) {
    std::vector<std::uint8_t> entries(picture.pixels.size());
    std::atomic<std::uint64_t> squaredError = 0;
    std::atomic<std::size_t> holes = 0;
    parallelRuns(entries.size(), 1 << 15, [&](std::size_t first, std::size_t end) {
        std::uint64_t error = 0;
        for (std::size_t i = first; i < end; ++i) {
            const Rgba pixel = picture.pixels[i];
            if (!isSolid(pixel)) {
                continue;
            }
            const std::atomic_ref known(known_[keyOf(pixel)]);
            std::uint8_t entry = known.load(std::memory_order_relaxed);
            if (entry == 0) {
                entry = nearest(pixel);
                known.store(entry, std::memory_order_relaxed);
            }
            entries[i] = entry;
            const glm::ivec3 miss = glm::ivec3(pixel) - glm::ivec3(colors_[entry]);
            error += (miss.r * miss.r) + (miss.g * miss.g) + (miss.b * miss.b);
        }
        squaredError += error;
        holes += std::count(entries.data() + first, entries.data() + end, 0);
    });
    const auto solid = static_cast<double>(std::max<std::size_t>(entries.size() - holes, 1));
    return {std::move(entries), static_cast<double>(squaredError) / (3 * solid), holes > 0};
}

} // namespace lamina::output
