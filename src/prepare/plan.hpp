#pragma once

#include "prepare/paint.hpp"
#include "prepare/view.hpp"

namespace lamina::prepare {

/// Some faces of a mesh under one paint.
struct Draw {
    /// An index into `Scene::objects`.
    std::size_t object;
    std::shared_ptr<const PreparedMesh> mesh;
    std::span<const Cluster> clusters;
    /// From the mesh's stored positions.
    glm::dmat4 toWorld;
    Paint paint;
};

/// A volume that rays pass through.
struct VolumeDraw {
    std::size_t object;
    std::shared_ptr<PreparedVolume> prepared;
    VolumeMode mode;
    glm::dmat4 indexToWorld;
    /// World units for each of the volume's own millimetres.
    double scale;
    /// The voxel indices within which rays find anything.
    Box box = {};
    std::shared_ptr<const TransferTable> table = {};
    /// For the modes Composite and Iso.
    std::shared_ptr<const SkipMap> skipMap = {};
    /// For all modes but Average.
    std::shared_ptr<const Cells> cells = {};
    /// Mip and Minip seek the highest bin times this, and all bins up to `dullBin` look alike.
    float extremeSign = 1;
    float dullBin = 0;
    float isoBin = 0;
    glm::vec3 isoColor{1};
    /// The distance between samples.
    double step = 1;

    const Volume& volume() const { return prepared->volume; }
    /// Whether a sample needs more than its value.
    bool refinesGlow() const {
        return table->shading.enabled || !table->gradientOpacity.empty() ||
               volume()->type == VoxelType::Rgb8;
    }
};

/// The passes of one picture, which both back ends follow. See docs/rendering.md.
struct Plan {
    std::vector<Draw> opaque;
    /// One list for each object, in the scene's order.
    std::vector<std::vector<Draw>> blended;
    std::vector<Draw> translucent;
    std::vector<VolumeDraw> volumes;

    /// The world box around all of it.
    Box bounds;
    /// World planes. Each keeps the points p with dot(plane, (p, 1)) >= 0.
    std::vector<glm::dvec4> cuts;
    /// Premultiplied.
    glm::vec4 background{0};
    /// The direction to the light, in view space.
    glm::vec3 light{0, 0, -1};
    /// The frame is drawn once at each of these offsets, in pixels, and the mean is taken.
    std::vector<glm::dvec2> offsets;
    /// Added to mip levels, because several frames resolve more than one does.
    float levelBias = 0;
    Technique technique = Technique::Raycast;
    /// How far rays advance at once through the composited volumes: two samples of the finest.
    double stride = 0;
    /// Whether rays shorten their strides where they gather much light, and lengthen the last ones.
    bool adapts = false;
    /// Whether each pixel must have a ray of its own.
    bool samplesEveryPixel = false;

    /// The draws of all passes.
    std::vector<const Draw*> draws() const;
};

/// Throws Error if the scene's settings are out of range.
Plan makePlan(const Scene& scene, Assets& assets);

/// The view through a fitted camera, with the plan's cuts.
View makeView(const Plan& plan, const Camera& camera, glm::ivec2 size);

} // namespace lamina::prepare
