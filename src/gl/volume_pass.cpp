#include "gl/volume_pass.hpp"

#include "base/parallel.hpp"
#include "gl/slice_mask.hpp"
#include "prepare/uniforms.hpp"

#include <glm/gtc/matrix_access.hpp>
#include <glsl.hpp>

#include <format>

namespace lamina::gl {
namespace {

using prepare::VolumeDraw;

void addRay(Shader& shader, const std::string& suffix, const VolumeDraw& draw,
            const prepare::View& view, std::optional<int> stackAxis, Resources& resources) {
    const prepare::VolumeUniforms uniforms(draw, view);
    const prepare::TransferTable& table = *draw.table;
    resources.addVoxels(shader, suffix, draw.prepared, draw.table, stackAxis);
    if (draw.cells) {
        resources.addCells(shader, suffix, draw);
    }
    shader.define("MODE" + suffix, static_cast<int>(draw.mode));
    shader.define("SHADED" + suffix, table.shading.enabled ? 1 : 0);
    shader.define("THINNED" + suffix, table.gradientOpacity.empty() ? 0 : 1);
    shader.uniform("origins" + suffix, uniforms.origins);
    shader.uniform("directions" + suffix, uniforms.directions);
    shader.uniform("gradientToView" + suffix, uniforms.gradientToView);
    shader.uniform("low" + suffix, uniforms.low);
    shader.uniform("high" + suffix, uniforms.high);
    shader.uniform("extinctionUnit" + suffix, uniforms.extinctionUnit);
    shader.uniform("unitDistance" + suffix, uniforms.unitDistance);
    shader.uniform("step" + suffix, uniforms.step);
    shader.uniform("phong" + suffix, uniforms.phong);
    shader.uniform("gradientScale" + suffix, table.gradientScale);
    shader.uniform("storedToBins" + suffix, glm::vec2(table.binScale, table.binOffset));
    shader.uniform("extremeSign" + suffix, draw.extremeSign);
    shader.uniform("dullBin" + suffix, draw.dullBin);
    shader.uniform("isoBin" + suffix, draw.isoBin);
    shader.uniform("isoColor" + suffix, draw.isoColor);
    shader.add(glsl::volume_ray, suffix);
    if (draw.mode != VolumeMode::Composite) {
        shader.add(glsl::projections, suffix);
    }
}

/// Adds each volume's ray, and the functions that call them all.
void addRays(Shader& shader, const prepare::Frame& frame, std::optional<int> stackAxis,
             Resources& resources) {
    std::string aim;
    std::string nextMatter;
    std::string startAt;
    std::string stride;
    std::string takeBack;
    std::string sight;
    int number = 0;
    int sightings = 0;
    for (const VolumeDraw& draw : frame.plan.volumes) {
        if (draw.box.empty()) {
            continue;
        }
        const std::string n = std::format("_{}", number++);
        addRay(shader, n, draw, frame.view, stackAxis, resources);
        aim += std::format("aim{}();\n", n);
        if (draw.mode == VolumeMode::Composite) {
            aim += std::format("if (span{0}.from < span{0}.to) all = Span(min(all.from, "
                               "span{0}.from), max(all.to, span{0}.to));\n",
                               n);
            nextMatter += std::format("nearest = min(nearest, nextMatter{}(t, to));\n", n);
            takeBack += std::format("last{0} = beforeStride{0};\n", n);
            startAt += std::format("startAt{}(t);\n", n);
            stride += std::format(
                "glow = stride{0}(Span(span.from, max(span.to, span{0}.from)), refined); "
                "sum += glow; clearness *= 1.0 - glow.a;\n",
                n);
        } else {
            sight += std::format("all[{}] = sight{}(span, whole);\n", sightings++, n);
        }
    }
    shader.define("SIGHTINGS", sightings);
    shader.add(std::format("Span aim() {{ Span all = Span(endless, 0.0);\n{}return all; }}", aim));
    shader.add(std::format(
        "float nextMatter(float t, float to) {{ float nearest = endless;\n{}return nearest; }}",
        nextMatter));
    shader.add(std::format("void startAt(float t) {{\n{}}}", startAt));
    shader.add(std::format(
        "vec4 stride(Span span, bool refined) {{ vec4 glow, sum = vec4(0.0); float clearness "
        "= 1.0;\n{}return {}; }}",
        stride, number - sightings == 1 ? "glow" : "mixture(sum, clearness)"));
    shader.add(std::format("void takeBack() {{\n{}}}", takeBack));
    if (sightings > 0) {
        shader.add(std::format(
            "void sight(Span span, Span whole, out Sighting all[SIGHTINGS]) {{\n{}}}", sight));
    }
}

Shader volumeShader(const prepare::Frame& frame, const RayLimits& limits,
                    std::optional<int> stackAxis, Resources& resources) {
    Shader shader(resources.limits);
    const auto addLimit = [&](std::string_view flag, const std::string& name,
                              const TextureObject* texture) {
        shader.define(flag, texture != nullptr ? 1 : 0);
        if (texture != nullptr) {
            shader.texture("sampler2D", name, *texture);
        }
    };
    addLimit("HAS_FROM", "fromDepth", limits.from);
    addLimit("HAS_TO", "toDepth", limits.to);
    addLimit("HAS_WALL", "wallDepth", limits.wall);
    shader.define("COMPOSITE", static_cast<int>(VolumeMode::Composite));
    shader.define("AVERAGE", static_cast<int>(VolumeMode::Average));
    shader.define("ISO", static_cast<int>(VolumeMode::Iso));
    shader.define("CELL_SIZE", prepare::cellSize);
    shader.define("GRADIENT_BINS", prepare::TransferTable::gradientBins);
    shader.define("SLICED", frame.plan.technique == Technique::Raycast ? 0 : 1);
    shader.define("STACK_AXIS", stackAxis.value_or(-1));
    shader.define("ADAPTS", frame.plan.adapts ? 1 : 0);
    shader.uniform("beat", static_cast<float>(std::max(frame.plan.stride / 4, 1e-30)));
    addView(shader, frame.view);
    shader.add(glsl::rays);
    addRays(shader, frame, stackAxis, resources);
    shader.add(glsl::volume_fragment);
    return shader;
}

std::vector<prepare::Slab> slabsOf(const prepare::Frame& frame, const glm::dvec4& coordinate,
                                   double thickness) {
    std::vector<std::pair<Box, glm::dmat4>> boxes;
    boxes.reserve(frame.plan.volumes.size());
    for (const VolumeDraw& draw : frame.plan.volumes) {
        boxes.emplace_back(draw.box, frame.view.worldToView * draw.indexToWorld);
    }
    return prepare::cutIntoSlabs(boxes, coordinate, thickness, frame.view);
}

/// Draws the slabs in runs. One thick slab before each run finds the pixels that it can change.
void drawSlices(const prepare::Frame& frame, const Shader& shader, const TextureObject& front,
                std::span<const prepare::Slab> slabs, Resources& resources) {
    constexpr std::size_t runLength = 16;
    Shader masking = shader;
    masking.define("MASKING", 1);
    masking.texture("sampler2D", "front", front);
    Shader slicing = shader;
    slicing.define("MASKING", 0);
    const SliceMask mask(frame.view.size);
    for (std::size_t first = 0; first < slabs.size(); first += runLength) {
        checkStop(frame.stop);
        const auto run = slabs.subspan(first, std::min(runLength, slabs.size() - first));
        mask.update([&] {
            resources.drawRectangles(masking, frame.view.size, std::array{prepare::around(run)});
        });
        resources.drawRectangles(slicing, frame.view.size, run);
    }
}

/// Whether some ray of the view may run along `sign` times that axis more than along the others.
bool needsStack(const glm::dmat3& pixelToAxes, glm::dvec2 size, int axis, double sign) {
    for (int rival = 0; rival < 4; ++rival) {
        bool beaten = true;
        for (int corner = 0; corner < 4; ++corner) {
            const glm::dvec3 along =
                pixelToAxes * glm::dvec3(size * glm::dvec2(corner % 2, corner / 2), 1);
            beaten = beaten && sign * along[axis] < (rival < 2 ? 0.999 : -0.999) *
                                                        along[(axis + 1 + (rival % 2)) % 3];
        }
        if (beaten) {
            return false;
        }
    }
    return true;
}

/// One stack would thin out and vanish where rays run along its slices, so each ray takes the
/// stack that it crosses most squarely, in the direction in which it crosses it.
void drawStacks(const prepare::Frame& frame, const RayLimits& limits, const TextureObject& front,
                Resources& resources) {
    const glm::dmat4 toIndex =
        glm::inverse(frame.view.worldToView * frame.plan.volumes[0].indexToWorld);
    glm::dmat3 axes;
    for (int axis = 0; axis < 3; ++axis) {
        axes = glm::row(axes, axis, glm::normalize(glm::dvec3(glm::row(toIndex, axis))));
    }
    for (int stack = 0; stack < 6; ++stack) {
        const int axis = stack / 2;
        const double sign = stack % 2 == 0 ? 1 : -1;
        if (needsStack(axes * frame.view.rayDirections(), frame.view.size, axis, sign)) {
            const glm::dvec4 coordinate = sign * glm::row(toIndex, axis);
            Shader shader = volumeShader(frame, limits, axis, resources);
            shader.uniform("sliceCoordinate", glm::vec4(coordinate));
            shader.uniform("stackAxes", glm::mat3(axes));
            drawSlices(
                frame, shader, front,
                slabsOf(frame, coordinate, frame.plan.stride * glm::length(glm::dvec3(coordinate))),
                resources);
        }
    }
}

} // namespace

void drawVolumes(const prepare::Frame& frame, const RayLimits& limits, const TextureObject& front,
                 Resources& resources) {
    if (frame.plan.technique == Technique::Slices2d) {
        drawStacks(frame, limits, front, resources);
        return;
    }
    const glm::dvec4 depth(0, 0, 1, -frame.view.near);
    Shader shader = volumeShader(frame, limits, std::nullopt, resources);
    shader.uniform("sliceCoordinate", glm::vec4(depth));
    if (frame.plan.technique == Technique::Slices3d) {
        drawSlices(frame, shader, front, slabsOf(frame, depth, frame.plan.stride), resources);
    } else {
        // Rays are cast from one slab that holds everything.
        resources.drawRectangles(shader, frame.view.size,
                                 slabsOf(frame, depth, 2 * frame.view.far));
    }
}

} // namespace lamina::gl
