#include "prepare/volume_draws.hpp"

#include "scene/histogram.hpp"

#include <algorithm>
#include <cmath>

namespace lamina::prepare {
namespace {

int lastDullBin(const TransferTable& table, bool upwards) {
    const int step = upwards ? 1 : -1;
    int bin = upwards ? 0 : table.bins - 1;
    const Rgba first = table.points[bin];
    const auto alike = [&](Rgba other) { return other == first || (other.a == 0 && first.a == 0); };
    while (bin + step >= 0 && bin + step < table.bins && alike(table.points[bin + step])) {
        bin += step;
    }
    return bin;
}

/// The values that a projection is likely to show.
glm::dvec2 projectionWindow(const Volume& volume, VolumeMode mode) {
    const Histogram histogram(volume);
    const auto offset = histogram.hounsfieldOffset();
    const double dark =
        offset ? *offset - (mode == VolumeMode::Mip ? 200 : 1000) : histogram.quantile(0.005);
    const double share = mode == VolumeMode::Mip ? 0.9995 : 0.5;
    const glm::dvec2 likely(dark, histogram.quantileAbove(histogram.foreground(), share));
    const glm::dvec2 window = likely.y > likely.x ? likely : volume.range();
    return {window.y > window.x ? window.x : window.y - 1, window.y};
}

/// What the mode needs looked up: projections are grey unless they were given a function.
TableRequest tableRequestOf(const Medium& medium) {
    const Classification& given = medium.classification;
    const bool extreme = medium.mode == VolumeMode::Mip || medium.mode == VolumeMode::Minip;
    if (medium.mode == VolumeMode::Average || (extreme && (given.window || given.isAuto()))) {
        return {
            {.window = given.window ? *given.window : projectionWindow(medium.volume, medium.mode)},
            true};
    }
    return {given, false};
}

/// The table integrates between samples, so thin, unshaded matter needs few.
bool isHaze(const VolumeDraw& draw) {
    return draw.mode == VolumeMode::Composite && !draw.refinesGlow() && draw.table->interpolate &&
           draw.table->peakDepth < 0.25;
}

double usualSamples(const VolumeDraw& draw) {
    if (isHaze(draw)) {
        return std::clamp(4 * std::sqrt(draw.table->peakDepth), 0.6, 2.0);
    }
    // A ray that steps over the thin rim of an iso-surface shows something else altogether.
    if (draw.mode == VolumeMode::Iso) {
        return 4;
    }
    return draw.mode == VolumeMode::Average ? 1 : 2;
}

} // namespace

VolumeDraw makeVolumeDraw(const Scene& scene, std::size_t object, const Medium& medium,
                          Assets& assets) {
    const Volume& volume = medium.volume;
    const glm::dmat4& transform = scene.objects[object].transform;
    VolumeDraw draw{object,
                    assets.of(volume),
                    medium.mode,
                    transform * volume->indexToWorld,
                    std::cbrt(std::abs(glm::determinant(transform))),
                    volume.indexBounds()};
    if (medium.mode != VolumeMode::Average) {
        draw.cells = draw.prepared->cells();
    }
    PreparedVolume::Look& look = draw.prepared->look(tableRequestOf(medium));
    draw.table = look.table;
    if (medium.mode == VolumeMode::Mip || medium.mode == VolumeMode::Minip) {
        const bool upwards = (medium.mode == VolumeMode::Mip) == (volume->slope > 0);
        draw.extremeSign = upwards ? 1 : -1;
        draw.dullBin = static_cast<float>(lastDullBin(*draw.table, upwards));
    }
    if (medium.mode == VolumeMode::Iso) {
        const double value = medium.isoValue.value_or(defaultIsoValue(look.function));
        draw.isoBin = static_cast<float>(
            ((value - volume->intercept) / volume->slope * draw.table->binScale) +
            draw.table->binOffset);
        const bool ownColor = medium.classification.isAuto() && medium.isoValue;
        draw.isoColor = ownColor ? glm::dvec3(0.94, 0.88, 0.76) : look.function.color(value);
    }
    if (medium.mode == VolumeMode::Composite || medium.mode == VolumeMode::Iso) {
        draw.skipMap = draw.prepared->skipMap(
            look, medium.mode == VolumeMode::Iso ? std::optional(draw.isoBin) : std::nullopt);
        // Cells start at 0, but an axis of one voxel starts before that.
        const Box& occupied = draw.skipMap->occupied;
        draw.box = {glm::max(draw.box.low, occupied.low - 1.0),
                    glm::min(draw.box.high, occupied.high)};
    }
    const glm::dvec3 extent = volume.indexBounds().size() * volume.spacing();
    // The floor bounds the work for a volume whose voxels are slivers.
    const double floor =
        glm::length(extent) / (16.0 * std::max({volume->size.x, volume->size.y, volume->size.z}));
    const double samples = scene.samples.value_or(usualSamples(draw));
    draw.step = draw.scale * std::max(smallestEdge(volume), floor) / samples;
    return draw;
}

void chooseSampling(const Scene& scene, Plan& plan) {
    plan.technique = scene.technique;
    plan.samplesEveryPixel = scene.samples > 1;
    for (const VolumeDraw& draw : plan.volumes) {
        if (draw.mode != VolumeMode::Composite) {
            plan.technique = Technique::Raycast;
            continue;
        }
        plan.stride = plan.stride == 0 ? 2 * draw.step : std::min(plan.stride, 2 * draw.step);
        plan.adapts = plan.adapts || (!scene.samples && !isHaze(draw));
    }
    // A slice serves all rays, so it cannot adapt to one.
    if (plan.technique != Technique::Raycast && std::exchange(plan.adapts, false)) {
        plan.stride /= 2;
    }
}

} // namespace lamina::prepare
