#include "prepare/plan.hpp"

#include "prepare/slice_geometry.hpp"
#include "scene/histogram.hpp"

#include <lamina/error.hpp>

#include <fmt/core.h>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

namespace lamina::prepare {
namespace {

using Places = std::unordered_map<const void*, glm::dmat4>;

void checkSettings(const Scene& scene) {
    const auto [shorter, longer] = std::minmax(scene.resolution.x, scene.resolution.y);
    if (shorter < 1 || longer > maxResolution) {
        throw Error(fmt::format("a picture's sides must be from 1 to {} pixels", maxResolution));
    }
    if (scene.clipPlanes.size() > maxClipPlanes) {
        throw Error(fmt::format("a scene may have at most {} clip planes", maxClipPlanes));
    }
    const auto isMedium = [](const Object& o) {
        return o.visible && std::holds_alternative<Medium>(o.content);
    };
    if (std::cmp_greater(std::ranges::count_if(scene.objects, isMedium), maxVolumes)) {
        throw Error(fmt::format("a scene may show at most {} volumes", maxVolumes));
    }
    if (scene.samples && !(*scene.samples >= 0.01 && *scene.samples <= 64)) {
        throw Error("samples must be from 0.01 to 64 for each voxel edge");
    }
    for (const Object& object : scene.objects) {
        const double determinant = glm::determinant(object.transform);
        if (determinant == 0 || !std::isfinite(determinant + glm::length(object.transform[3]))) {
            throw Error(fmt::format("the transform of '{}' has no inverse", object.name));
        }
    }
}

std::vector<glm::dvec4> cutsOf(const Scene& scene) {
    std::vector<glm::dvec4> cuts;
    for (const glm::dvec4& plane : scene.clipPlanes) {
        const double length = glm::length(glm::dvec3(plane));
        if (!(length > 0)) {
            throw Error("a clip plane's normal is zero");
        }
        cuts.push_back(glm::dvec4(glm::dvec3(plane), -plane.w) / length);
    }
    for (int axis = 0; axis < 3 && scene.crop; ++axis) {
        cuts.emplace_back(glm::dmat3(1)[axis], -scene.crop->low[axis]);
        cuts.emplace_back(-glm::dmat3(1)[axis], scene.crop->high[axis]);
    }
    return cuts;
}

void addSurface(const Scene& scene, std::size_t object, const Surface& surface,
                const glm::dmat4& transform, const Places& places, Assets& assets, Plan& plan) {
    const auto mesh = assets.of(surface.mesh);
    std::unordered_map<const void*, std::size_t> atlasNumbers;
    for (const Image& atlas : surface.mesh.atlases()) {
        atlasNumbers.emplace(atlas.identity(), atlasNumbers.size());
    }
    const PaintRequest request{surface,
                               *mesh,
                               glm::translate(transform, surface.mesh->origin),
                               scene.light.has_value(),
                               places,
                               atlasNumbers};
    std::vector<Draw> blended;
    for (const Batch& batch : mesh->batches) {
        Draw draw{
            object, mesh, std::span(mesh->clusters).subspan(batch.firstCluster, batch.clusterCount),
            request.toWorld, makePaint(request, surface.mesh->materials[batch.material], assets)};
        if (draw.paint.needsNormals()) {
            mesh->requireNormals();
        }
        if (draw.paint.pass == Pass::Blended) {
            blended.push_back(std::move(draw));
        } else if (draw.paint.opacity > 0) {
            (draw.paint.pass == Pass::Opaque ? plan.opaque : plan.translucent)
                .push_back(std::move(draw));
        }
    }
    if (!blended.empty()) {
        plan.blended.push_back(std::move(blended));
    }
    plan.bounds.include(surface.mesh.bounds().transformed(transform));
}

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
    return draw.mode == VolumeMode::Average ? 1 : 2;
}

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

void addMedium(const Scene& scene, std::size_t object, const Medium& medium, const Places& places,
               Assets& assets, Plan& plan) {
    const glm::dmat4 indexToWorld = scene.objects[object].transform * medium.volume->indexToWorld;
    plan.bounds.include(scene.objects[object].bounds());
    for (const glm::dvec4& plane : medium.slicePlanes) {
        if (const auto mesh = planeThrough(medium.volume.indexBounds(), indexToWorld, plane)) {
            // Beside a rendered volume, the function and the window are that rendering's.
            const Classification classification =
                medium.mode == VolumeMode::Slices ? medium.classification : Classification();
            const Layer values{.combine = LayerMode::Decal,
                               .volume = VolumePaint{medium.volume, classification}};
            const Surface slice{.mesh = *mesh,
                                .layers = {values},
                                .color = glm::vec4(0, 0, 0, 1),
                                .lighting = Lighting::Off};
            addSurface(scene, object, slice, glm::dmat4(1), places, assets, plan);
        }
    }
    if (medium.mode != VolumeMode::Slices) {
        plan.volumes.push_back(makeVolumeDraw(scene, object, medium, assets));
    }
}

void chooseSampling(const Scene& scene, Plan& plan) {
    plan.technique = scene.technique;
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

} // namespace

std::vector<const Draw*> Plan::draws() const {
    std::vector<const Draw*> all;
    const auto add = [&](const std::vector<Draw>& pass) {
        std::ranges::transform(pass, std::back_inserter(all),
                               [](const Draw& draw) { return &draw; });
    };
    add(opaque);
    std::ranges::for_each(blended, add);
    add(translucent);
    return all;
}

Plan makePlan(const Scene& scene, Assets& assets) {
    checkSettings(scene);
    Places places;
    for (const Object& object : scene.objects) {
        if (const auto* medium = std::get_if<Medium>(&object.content)) {
            places.emplace(medium->volume.identity(), object.transform);
        }
    }
    Plan plan;
    for (std::size_t i = 0; i < scene.objects.size(); ++i) {
        const Object& object = scene.objects[i];
        assets.keep(object);
        if (!object.visible) {
            continue;
        }
        if (const auto* surface = std::get_if<Surface>(&object.content)) {
            addSurface(scene, i, *surface, object.transform, places, assets, plan);
        } else {
            addMedium(scene, i, std::get<Medium>(object.content), places, assets, plan);
        }
    }
    assets.dropUnused();

    plan.cuts = cutsOf(scene);
    plan.background = scene.transparent ? glm::vec4(0) : glm::vec4(scene.background, 1);
    const glm::dvec2 light = glm::radians(scene.light.value_or(glm::dvec2(0)));
    plan.light = {std::sin(light.x) * std::cos(light.y), -std::sin(light.y),
                  -std::cos(light.x) * std::cos(light.y)};
    plan.offsets = {{0, 0}};
    if (scene.antiAliasing == AntiAliasing::Auto) {
        // A rotated grid: four distinct columns and rows.
        plan.offsets = {{-0.125, -0.375}, {0.375, -0.125}, {0.125, 0.375}, {-0.375, 0.125}};
        plan.levelBias = -0.5F;
    }
    chooseSampling(scene, plan);
    return plan;
}

View makeView(const Plan& plan, const Camera& camera, glm::ivec2 size) {
    View view = View::of(camera, size, plan.bounds);
    for (const glm::dvec4& cut : plan.cuts) {
        view.cuts.emplace_back(cut * glm::inverse(view.worldToView));
    }
    return view;
}

} // namespace lamina::prepare
