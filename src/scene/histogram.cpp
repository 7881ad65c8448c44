#include "scene/histogram.hpp"

#include "scene/voxels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace lamina {
namespace {

constexpr double belowAll = -std::numeric_limits<double>::infinity();

} // namespace

Histogram::Histogram(const Volume& volume)
    : values_(volume.sortedSample()), modality_(volume->modality) {}

std::span<const float> Histogram::above(double floor) const {
    return {std::ranges::upper_bound(values_, floor), values_.end()};
}

double Histogram::quantile(double share) const {
    return values_.empty() ? 0 : quantileAbove(belowAll, share);
}

double Histogram::quantileAbove(double floor, double share) const {
    const auto values = above(floor);
    return values.empty()
               ? floor
               : values[static_cast<std::size_t>(share * static_cast<double>(values.size() - 1))];
}

double Histogram::shareBetween(double low, double high) const {
    return static_cast<double>(above(low).size() - above(high).size()) /
           std::max(1.0, static_cast<double>(values_.size()));
}

namespace {

/// The value that best parts sorted values into dark and bright, by Otsu's method.
double otsu(std::span<const float> values) {
    // A few very bright voxels, such as metal, must not become the bright class.
    const std::span brighter(std::ranges::upper_bound(values, values[values.size() / 2]),
                             values.end());
    const double ceiling = brighter.empty() ? values.back() : brighter[brighter.size() * 99 / 100];
    const auto capped = [&](double value) { return std::min(value, ceiling); };
    const double total =
        std::transform_reduce(values.begin(), values.end(), 0.0, std::plus(), capped);
    double best = values.back();
    double bestSpread = 0;
    double darkSum = 0;
    for (std::size_t i = 1; i < values.size(); ++i) {
        darkSum += capped(values[i - 1]);
        const auto dark = static_cast<double>(i);
        const auto bright = static_cast<double>(values.size() - i);
        const double darkMean = darkSum / dark;
        const double brightMean = (total - darkSum) / bright;
        const double spread = dark * bright * (brightMean - darkMean) * (brightMean - darkMean);
        if (values[i] > values[i - 1] && spread > bestSpread) {
            bestSpread = spread;
            best = (darkMean + brightMean) / 2;
        }
    }
    return best;
}

} // namespace

double Histogram::foreground() const {
    if (values_.empty()) {
        return 0;
    }
    const double threshold = otsu(values_);
    // In an MRI, so small a bright class is fat or a marker, and the body is in the dark one.
    const std::size_t bright = above(threshold).size();
    return modality_ == Modality::Mr && bright < values_.size() / 8
               ? otsu(values_.first(values_.size() - bright))
               : threshold;
}

bool Histogram::lacksSurroundings() const {
    // Air is a peak at the dark end. Without it, the values thin out towards that end.
    const double low = quantile(0.002);
    const double width = (quantile(0.9) - low) / 4;
    const double darkest = shareBetween(belowAll, low + width);
    return width > 0 && darkest < 0.1 &&
           darkest < shareBetween(low + (2 * width), low + (3 * width)) / 2;
}

std::optional<double> Histogram::hounsfieldOffset() const {
    if (modality_ != Modality::Ct && modality_ != Modality::Unknown) {
        return std::nullopt;
    }
    // Air and soft tissue are two narrow peaks, 1000 apart, with little between them.
    const double air = shareBetween(-1100, -850);
    if ((air > 0.02 && air > shareBetween(-600, -350)) ||
        (modality_ == Modality::Ct && quantile(0.01) < -50)) {
        return 0;
    }
    const double tissue = shareBetween(880, 1150);
    const bool shifted = tissue > 0.02 && tissue > 2 * shareBetween(450, 720) &&
                         tissue > 2 * shareBetween(1200, 1470);
    return shifted && quantile(0.01) < 200 && quantile(1) > 1300 ? std::optional(1024.0)
                                                                 : std::nullopt;
}

bool holdsLabels(const Volume& volume) {
    if (volume->modality != Modality::Unknown || volume->type == VoxelType::Rgb8) {
        return volume->modality == Modality::Labels;
    }
    const auto sample = volume.sortedSample();
    std::vector<float> distinct;
    std::ranges::unique_copy(sample, std::back_inserter(distinct));
    const auto isId = [](float value) { return value >= 0 && value == std::round(value); };
    // Ids are mostly counted up from zero. Atlases leave gaps, but they have many regions.
    const auto count = static_cast<float>(distinct.size());
    if (count < 3 || count > 2000 || !std::ranges::all_of(distinct, isId) ||
        (count < 8 && distinct.back() > 64)) {
        return false;
    }
    // Unlike a measurement, a label equals its neighbours nearly everywhere, and then jumps.
    const std::size_t total = volume->voxelCount();
    const auto row = static_cast<std::size_t>(volume->size.x);
    double marked = 0;
    double steady = 0;
    for (std::size_t i = 0; i + row + 1 < total; i += (total / 20011) | 1) {
        if (const double value = storedValue(*volume, i); value != 0) {
            ++marked;
            steady += value == storedValue(*volume, i + 1) && value == storedValue(*volume, i + row)
                          ? 1
                          : 0;
        }
    }
    const bool fillsByte = count > 128 && distinct.back() == 255;
    return steady > 0.6 * marked && sample.front() == 0 && !fillsByte &&
           (count < 200 || steady > 0.75 * marked) && distinct.back() < 100 * count;
}

} // namespace lamina
