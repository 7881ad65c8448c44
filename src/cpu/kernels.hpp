#pragma once

#include "cpu/coarse_light.hpp"
#include "cpu/large_triangle.hpp"
#include "cpu/surface_job.hpp"

#include <string>

// The entry points of the SIMD code. Each picks the best instruction set when it is first called.
namespace lamina::cpu {

struct ClusterTask {
    std::uint32_t cluster;
    /// Whether a cutting plane passes through it.
    bool cut;
};

/// Draws the small triangles and the points, and leaves the large triangles in `bins`.
void rasterizeClusters(const SurfaceJob& job, std::span<const ClusterTask> tasks,
                       const Target& target, Bins& bins);

/// Draws one tile's large triangles, and then notes its squares in `occluders` unless that is null.
void rasterizeTile(const SurfaceJob& job, std::span<Bins> bins, const Target& target,
                   std::size_t tile, prepare::Occluders* occluders);

struct VolumeJob {
    const prepare::VolumeDraw* draw;
    prepare::VolumeUniforms uniforms;
};

enum class ComposeStep {
    /// Shades the opaque surfaces into `back`.
    ShadeOpaque,
    /// Readies `layer` for fragments that are not behind the opaque ones.
    ClearLayer,
    /// Blends `layer` into `back`.
    BlendLayer,
    /// Adds the volumes before `layer`, and then that, to `front`.
    AddPeel,
    /// Adds the rest of the volumes and `back`, and writes to `sum` or the picture.
    Finish,
};

/// The state of one frame. Colours are stored block by block, as 16 reds, 16 greens and so on.
struct ComposeJob {
    const prepare::Plan* plan;
    const prepare::View* view;
    prepare::RayUniforms rays;
    Grid grid;
    std::vector<VolumeJob> volumes = {};

    /// If not null, the volumes' light is interpolated from this where that is good enough.
    const CoarseLight* coarse = nullptr;

    /// Null without opaque surfaces.
    const SurfaceJob* opaqueJob = nullptr;
    Key* opaque = nullptr;
    const SurfaceJob* layerJob = nullptr;
    Key* layer = nullptr;
    /// Null until something is in them: the opaque surfaces with what is blended on them, and
    /// the translucent matter in front of closeness `peeledTo`.
    float* back = nullptr;
    float* front = nullptr;
    float* peeledTo = nullptr;
    bool firstPeel = true;

    /// The sum of the earlier frames of this picture; null if there is only one frame.
    float* sum = nullptr;
    std::size_t frameNumber = 0;
    std::size_t frames = 1;
    /// If not null, a bit for each pixel that is to be finished, block by block.
    const std::uint16_t* wanted = nullptr;
    Rgba* picture = nullptr;
    std::size_t pictureWidth = 0;
};

/// Returns whether the tile has any fragment in `layer`.
bool composeTile(const ComposeJob& job, ComposeStep step, std::size_t tile);

/// Fills one tile of `light`, which is one level finer than the job's `coarse`.
void castCoarseTile(const ComposeJob& job, const CoarseLight& light, bool wary, std::size_t tile);

/// The instruction set in use.
std::string instructionSet();

} // namespace lamina::cpu
