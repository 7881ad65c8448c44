#include <lamina/slice.hpp>

#include "scene/histogram.hpp"
#include "slice/annotations.hpp"
#include "slice/framed_box.hpp"
#include "slice/outline.hpp"

#include <lamina/error.hpp>

#include <glm/glm.hpp>

#include <algorithm>
#include <array>

namespace lamina {
namespace {

constexpr std::array<Rgba, 4> outlineColors{
    {{70, 230, 120, 255}, {80, 190, 255, 255}, {255, 110, 200, 255}, {255, 170, 60, 255}}};

Rgba backgroundOf(const Scene& scene) {
    return scene.transparent ? Rgba(0)
                             : Rgba(glm::clamp(scene.background, 0.0F, 1.0F) * 255.0F + 0.5F, 255);
}

/// The first volume covers the background whatever its opacity. One that is fused on it must let
/// it show through, and needs colour to be told apart.
TransferFunction lookOf(const Medium& medium, bool fused) {
    Classification classification = medium.classification;
    const bool labels = classification.isAuto() && holdsLabels(medium.volume);
    if (fused && classification.isAuto() && !labels) {
        classification.function = "hot";
    }
    TransferFunction function = sliceFunction(medium.volume, classification);
    if (fused) {
        for (auto& point : function.opacity.points) {
            point.value *= function.interpolate ? 0.85 : 0.5;
        }
        return function;
    }
    if (!function.interpolate && function.color.points.front().at > 0) {
        function.color.points.insert(function.color.points.begin(),
                                     {function.color.points.front().at, glm::dvec3(0)});
    }
    function.opacity.points = {{function.opacity.points.front().at, 1}};
    return function;
}

Mesh quadOver(const SliceFrame& frame) {
    const glm::vec3 across = frame.right * frame.pixelSize * static_cast<double>(frame.size.x);
    const glm::vec3 down = frame.down * frame.pixelSize * static_cast<double>(frame.size.y);
    return Mesh({.origin = frame.center,
                 .positions = {-across - down, across - down, across + down, -across + down},
                 .triangles = {{0, 1, 2}, {0, 2, 3}}});
}

/// A scene that shows one of the volumes on the slice. The others stay in it, hidden, so that the
/// renderer keeps what it has of them.
Scene sceneOfVolume(const Scene& scene, std::size_t index, bool fused, const Slice& slice,
                    const SliceFrame& frame) {
    const glm::dvec3 ahead = glm::cross(frame.right, frame.down);
    const double height = frame.pixelSize * frame.size.y;
    const double distance = height + slice.thickness;
    Scene one{.objects = scene.objects,
              .camera = {.position = frame.center - ahead * distance,
                         .focalPoint = frame.center,
                         .viewUp = -frame.down,
                         .viewAngle = glm::degrees(2 * std::atan(height / 2 / distance)),
                         .orthographic = true},
              .crop = scene.crop,
              .clipPlanes = scene.clipPlanes,
              .resolution = frame.size,
              .transparent = true,
              .antiAliasing = scene.antiAliasing,
              .samples = scene.samples};
    for (Object& object : one.objects) {
        object.visible = false;
    }
    auto& medium = std::get<Medium>(one.objects[index].content);
    const glm::dvec3 spacing = medium.volume.spacing();
    if (frame.pixelSize <= std::min({spacing.x, spacing.y, spacing.z})) {
        one.antiAliasing = AntiAliasing::None;
    }
    const Classification look{
        lookOf(medium, fused), {}, fused ? medium.classification.alphaThreshold : 0};
    if (slice.thickness > 0) {
        const bool extreme = medium.mode == VolumeMode::Mip || medium.mode == VolumeMode::Minip;
        // A mean is always opaque, and means nothing between labels.
        const VolumeMode usual = fused || !std::get<TransferFunction>(look.function).interpolate
                                     ? VolumeMode::Mip
                                     : VolumeMode::Average;
        medium = {medium.volume, look, extreme ? medium.mode : usual};
        if (medium.mode == VolumeMode::Average) {
            const auto& colors = std::get<TransferFunction>(look.function).color.points;
            medium.classification = {.window = glm::dvec2(colors.front().at, colors.back().at)};
        }
        one.objects[index].visible = true;
        const double depth = glm::dot(ahead, frame.center);
        one.clipPlanes.emplace_back(ahead, depth - (slice.thickness / 2));
        one.clipPlanes.emplace_back(-ahead, -depth - (slice.thickness / 2));
    } else {
        const Layer values{.combine = LayerMode::Replace,
                           .volume = VolumePaint{medium.volume, look}};
        one.objects.push_back(
            {Surface{.mesh = quadOver(frame), .layers = {values}, .lighting = Lighting::Off}});
    }
    return one;
}

} // namespace

glm::dvec3 SliceFrame::worldAt(glm::dvec2 pixel) const {
    const glm::dvec2 offset = (pixel - glm::dvec2(size) / 2.0) * pixelSize;
    return center + right * offset.x + down * offset.y;
}

glm::dvec2 SliceFrame::pixelOf(const glm::dvec3& world) const {
    return glm::dvec2(glm::dot(world - center, right), glm::dot(world - center, down)) / pixelSize +
           glm::dvec2(size) / 2.0;
}

SliceFrame sliceFrame(const Scene& scene, const Slice& slice) {
    const glm::dvec3 lean = glm::abs(slice.normal);
    if (!(glm::length(lean) > 0) || !(slice.thickness >= 0)) {
        throw Error(
            "a slice needs a normal that is not zero, and a thickness that is not negative");
    }
    const bool axial = lean.z >= std::max(lean.x, lean.y);
    const glm::dvec3 usualRight =
        axial || lean.y >= lean.x ? glm::dvec3(1, 0, 0) : glm::dvec3(0, 1, 0);
    const glm::dvec3 usualDown = axial ? glm::dvec3(0, 1, 0) : glm::dvec3(0, 0, -1);
    const glm::dvec3 ahead = glm::normalize(slice.normal) *
                             glm::sign(glm::dot(slice.normal, glm::cross(usualRight, usualDown)));
    SliceFrame frame{scene.resolution};
    frame.down = glm::normalize(usualDown - ahead * glm::dot(usualDown, ahead));
    frame.right = glm::cross(frame.down, ahead);

    const glm::dmat3 axes(frame.right, frame.down, ahead);
    Box box = slice::framedBox(scene, glm::transpose(axes));
    box = box.empty() ? Box{glm::dvec3(-1), glm::dvec3(1)} : box;
    const glm::dvec3 at = slice.at ? *slice.at * axes : box.center();
    const glm::dvec2 middle =
        glm::mix(glm::dvec2(at), glm::dvec2(box.center()), std::min(1.0, 1 / scene.camera.zoom));
    frame.center = axes * glm::dvec3(middle, at.z);
    frame.pixelSize = std::max({box.size().x / frame.size.x, box.size().y / frame.size.y, 1e-12}) /
                      scene.camera.zoom;
    return frame;
}

Picture renderSlice(Renderer& renderer, const Scene& scene, const Slice& slice,
                    const std::stop_token& stop) {
    const SliceFrame frame = sliceFrame(scene, slice);
    slice::Canvas canvas(frame.size, backgroundOf(scene));
    bool fused = false;
    for (std::size_t i = 0; i < scene.objects.size(); ++i) {
        if (slice::shownMedium(scene.objects[i]) != nullptr) {
            canvas.paint(renderer.render(
                sceneOfVolume(scene, i, std::exchange(fused, true), slice, frame), stop));
        }
    }
    std::size_t outlines = 0;
    for (const Object& object : scene.objects) {
        if (const auto* surface = std::get_if<Surface>(&object.content);
            surface != nullptr && object.visible) {
            canvas.stroke(slice::outlineOf(*surface->mesh, object.transform, frame),
                          std::max(1.5, frame.size.y / 450.0),
                          outlineColors.at(outlines++ % outlineColors.size()));
        }
    }
    if (slice.annotations) {
        slice::annotate(canvas, frame);
    }
    return std::move(canvas).finish();
}

Picture renderThreeSlices(Renderer& renderer, const Scene& scene, const Slice& slice,
                          const std::stop_token& stop) {
    const glm::ivec2 size = scene.resolution;
    const auto side = [&](glm::ivec2 grid) { return std::min(size.x / grid.x, size.y / grid.y); };
    const glm::ivec2 grid =
        std::ranges::max({glm::ivec2(3, 1), glm::ivec2(2, 2), glm::ivec2(1, 3)}, {}, side);
    Scene pane = scene;
    pane.resolution = size / grid;
    slice::Canvas canvas(size, backgroundOf(scene));
    int number = 0;
    for (const glm::dvec3& normal : {axialPlane, coronalPlane, sagittalPlane}) {
        Slice view = slice;
        view.normal = normal;
        canvas.paint(renderSlice(renderer, pane, view, stop),
                     pane.resolution * glm::ivec2(number % grid.x, number / grid.x));
        ++number;
    }
    return std::move(canvas).finish();
}

} // namespace lamina
