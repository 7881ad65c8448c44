#include "prepare/plan.hpp"

#include "prepare/slice_geometry.hpp"
#include "prepare/volume_draws.hpp"

#include <lamina/error.hpp>

#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cmath>
#include <format>

namespace lamina::prepare {
namespace {

using Places = std::unordered_map<const void*, glm::dmat4>;

void checkSettings(const Scene& scene) {
    const auto [shorter, longer] = std::minmax(scene.resolution.x, scene.resolution.y);
    if (shorter < 1 || longer > maxResolution) {
        throw Error(std::format("a picture's sides must be from 1 to {} pixels", maxResolution));
    }
    if (scene.clipPlanes.size() > maxClipPlanes) {
        throw Error(std::format("a scene may have at most {} clip planes", maxClipPlanes));
    }
    const auto isMedium = [](const Object& o) {
        return o.visible && std::holds_alternative<Medium>(o.content);
    };
    if (std::cmp_greater(std::ranges::count_if(scene.objects, isMedium), maxVolumes)) {
        throw Error(std::format("a scene may show at most {} volumes", maxVolumes));
    }
    if (scene.samples && !(*scene.samples >= 0.01 && *scene.samples <= 64)) {
        throw Error("samples must be from 0.01 to 64 for each voxel edge");
    }
    for (const Object& object : scene.objects) {
        const double determinant = glm::determinant(object.transform);
        if (determinant == 0 || !std::isfinite(determinant + glm::length(object.transform[3]))) {
            throw Error(std::format("the transform of '{}' has no inverse", object.name));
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
