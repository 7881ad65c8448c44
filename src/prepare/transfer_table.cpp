#include "prepare/transfer_table.hpp"

#include <algorithm>
#include <cmath>

namespace lamina::prepare {
namespace {

constexpr double mostBins = 4096;

/// The optical depth of one voxel edge that stands in for full opacity.
constexpr double solidDepth = 32;

/// The stored values that the table must tell apart.
glm::dvec2 storedDomain(const VolumeData& volume, glm::dvec2 storedRange,
                        const TransferFunction& function) {
    const auto stored = [&](double real) { return (real - volume.intercept) / volume.slope; };
    const auto [low, high] = std::minmax(
        {stored(function.color.points.front().at), stored(function.color.points.back().at),
         stored(function.opacity.points.front().at), stored(function.opacity.points.back().at)});
    // The function is constant beyond its ends. Some of that is kept, so that a step which crosses
    // an end still knows how much of it lay inside; outliers must not take all the bins, though.
    const double margin = high > low ? 2 * (high - low) : storedRange.y - storedRange.x;
    const glm::dvec2 domain = glm::clamp(storedRange, low - margin, high + margin);
    // Values that all lie beyond an end are all alike.
    return domain.y > domain.x
               ? domain
               : domain.x + glm::dvec2(0, std::max(1e-30, 1e-2 * std::max(std::abs(domain.x),
                                                                          high - low)));
}

bool risesAndFalls(std::span<const glm::dvec4> bins) {
    double lowest = bins.front().a;
    double peak = 0;
    for (const glm::dvec4& bin : bins) {
        if (2 * bin.a < peak) {
            return true;
        }
        lowest = std::min(lowest, bin.a);
        peak = bin.a > 2 * lowest ? std::max(peak, bin.a) : peak;
    }
    return false;
}

} // namespace

double smallestEdge(const Volume& volume) {
    const glm::dvec3 spacing = volume.spacing();
    return std::min({spacing.x, spacing.y, spacing.z});
}

TransferTable::TransferTable(const Volume& volume, glm::dvec2 storedRange,
                             const TransferFunction& function, double alphaThreshold)
    : unitDistance(static_cast<float>(function.unitDistance)), shading(function.shading),
      interpolate(function.interpolate) {
    // Bins are a power of two wide and centred on its multiples, so that whole values have their
    // own.
    const glm::dvec2 domain = storedDomain(*volume, storedRange, function);
    const double finest =
        std::max((domain.y - domain.x) / mostBins, 0x1p-22 * std::max(-domain.x, domain.y));
    const double width = std::exp2(std::ceil(std::log2(finest)));
    const double first = std::floor(domain.x / width);
    bins = static_cast<int>(std::ceil(domain.y / width) - first) + 1;
    binScale = static_cast<float>(1 / width);
    binOffset = static_cast<float>(-first);

    const double edge = smallestEdge(volume);
    std::vector<glm::dvec4> weighted;
    double total = 0;
    for (int bin = 0; bin < bins; ++bin) {
        const double value = ((first + bin) * width * volume->slope) + volume->intercept;
        const glm::dvec3 color = glm::clamp(function.color(value), 0.0, 1.0);
        const double given = std::clamp(function.opacity(value), 0.0, 1.0);
        const double opacity = given < alphaThreshold ? 0 : given;
        const double depth =
            std::min(solidDepth, -std::log1p(-opacity) * edge / function.unitDistance);
        points.emplace_back(glm::dvec4(color, opacity) * 255.0 + 0.5);
        weighted.emplace_back(color * depth, depth);
        total += depth;
        peakDepth = std::max(peakDepth, depth);
    }
    hasBand = risesAndFalls(weighted);
    const double unit = std::max(total, 1e-20) / 2e9;
    extinctionUnit = static_cast<float>(unit / edge);
    sums.emplace_back(0);
    for (const glm::dvec4& bin : weighted) {
        sums.push_back(sums.back() + glm::ivec4(bin / unit + 0.5));
    }

    const auto& gradients = function.gradientOpacity.points;
    if (std::ranges::any_of(gradients, [](const auto& point) { return point.value != 1; })) {
        const double step = std::max(gradients.back().at, 1e-20) / (gradientBins - 1);
        gradientScale = static_cast<float>(std::abs(volume->slope) * width / step);
        for (int bin = 0; bin < gradientBins; ++bin) {
            gradientOpacity.push_back(
                static_cast<float>(std::clamp(function.gradientOpacity(bin * step), 0.0, 1.0)));
        }
    }
}

} // namespace lamina::prepare
