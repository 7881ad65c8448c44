#include "cpu/cpu_device.hpp"

#include "base/parallel.hpp"
#include "cpu/rasterizer.hpp"
#include "cpu/sharp_pixels.hpp"

#include <algorithm>
#include <atomic>

namespace lamina::cpu {
namespace {

using prepare::Frame;

class CpuDevice final : public prepare::Device {
public:
    BackendInfo info() const override {
        return {.backend = Backend::Cpu, .renderer = instructionSet()};
    }

    void run(const std::function<void()>& work) override { work(); }

    void drawOpaque(const Frame& frame) override {
        // Volumes are smooth nearly everywhere, so they are drawn once, and again only where that
        // aliases.
        const bool sparing = frame.plan.offsets.size() > 1 && frame.plan.draws().empty();
        if (sparing && frame.number == 0) {
            prepare::View centered = frame.view;
            centered.center -= frame.plan.offsets[0];
            start(frame, centered);
            castCoarseRays(frame);
            compose(frame, ComposeStep::Finish);
            sharpPixels_ = findSharpPixels(frame.picture, frame.pictureWidth, job_->grid);
        }
        ComposeJob& job = start(frame, frame.view);
        job.wanted = sparing ? sharpPixels_.data() : nullptr;
        translucent_.reset();
        if (frame.plan.opaque.empty()) {
            return;
        }
        job.opaqueJob = &opaque_.emplace(frame.plan.opaque, frame.plan, frame.view);
        job.opaque = perPixel(opaqueKeys_);
        parallelRuns(job.grid.pixelCount(), 1 << 16, [&](std::size_t first, std::size_t end) {
            std::fill(job.opaque + first, job.opaque + end, 0);
        });
        rasterizer_.draw(*opaque_, {job.grid, job.opaque, nullptr}, frame.stop);
    }

    void blend(const Frame& frame, std::span<const prepare::Draw> draws) override {
        if (job_->back == nullptr) {
            job_->back = perPixel(back_, 4);
            compose(frame, ComposeStep::ShadeOpaque);
        }
        const SurfaceJob surfaces(draws, frame.plan, frame.view);
        drawLayer(frame, surfaces, nullptr);
        compose(frame, ComposeStep::BlendLayer);
    }

    bool peel(const Frame& frame) override {
        job_->firstPeel = !translucent_;
        if (!translucent_) {
            translucent_.emplace(frame.plan.translucent, frame.plan, frame.view);
        }
        drawLayer(frame, *translucent_, job_->peeledTo);
        job_->front = perPixel(front_, 4);
        job_->peeledTo = perPixel(peeledTo_);
        return compose(frame, ComposeStep::AddPeel);
    }

    void finish(const Frame& frame) override {
        job_->frames = frame.plan.offsets.size();
        job_->sum = job_->frames > 1 ? perPixel(sum_, 4) : nullptr;
        job_->frameNumber = frame.number;
        if (job_->wanted == nullptr) {
            castCoarseRays(frame);
        }
        compose(frame, ComposeStep::Finish);
    }

private:
    ComposeJob& start(const Frame& frame, const prepare::View& view) {
        ComposeJob& job = job_.emplace(
            ComposeJob{&frame.plan, &view, prepare::RayUniforms(view), Grid(view.size)});
        for (const prepare::VolumeDraw& draw : frame.plan.volumes) {
            job.volumes.push_back({&draw, {draw, view}});
        }
        job.picture = frame.picture;
        job.pictureWidth = frame.pictureWidth;
        return job;
    }

    /// Buffers are made when a frame first needs them, and kept.
    template <class T> T* perPixel(Buffer<T>& buffer, std::size_t values = 1) {
        if (buffer.size() < job_->grid.pixelCount() * values) {
            buffer = Buffer<T>(job_->grid.pixelCount() * values);
        }
        return buffer.data();
    }

    void drawLayer(const Frame& frame, const SurfaceJob& surfaces, const float* ceiling) {
        job_->layerJob = &surfaces;
        job_->layer = perPixel(layerKeys_);
        compose(frame, ComposeStep::ClearLayer);
        rasterizer_.draw(surfaces, {job_->grid, job_->layer, ceiling}, frame.stop);
    }

    /// Gives the job the light from which its pixels may be interpolated, if the view allows that.
    void castCoarseRays(const Frame& frame) {
        const Coarseness coarseness = coarsenessOf(frame.plan, *job_->view);
        for (int level = coarseness.level; level > 0; --level) {
            CoarseLight& light = coarse_.at(level - 1);
            light.resize(job_->grid.size, level);
            parallelFor(light.grid.tileCount(), [&](std::size_t tile) {
                checkStop(frame.stop);
                castCoarseTile(*job_, light, coarseness.wary, tile);
            });
            job_->coarse = &light;
        }
    }

    bool compose(const Frame& frame, ComposeStep step) {
        std::atomic<bool> covered = false;
        parallelFor(job_->grid.tileCount(), [&](std::size_t tile) {
            checkStop(frame.stop);
            if (composeTile(*job_, step, tile)) {
                covered.store(true, std::memory_order_relaxed);
            }
        });
        return covered;
    }

    std::optional<ComposeJob> job_;
    std::optional<SurfaceJob> opaque_;
    std::optional<SurfaceJob> translucent_;
    Rasterizer rasterizer_;
    Buffer<Key> opaqueKeys_;
    Buffer<Key> layerKeys_;
    Buffer<float> back_;
    Buffer<float> front_;
    Buffer<float> peeledTo_;
    Buffer<float> sum_;
    std::array<CoarseLight, 2> coarse_;
    std::vector<std::uint16_t> sharpPixels_;
};

} // namespace

std::unique_ptr<prepare::Device> makeDevice() {
    return std::make_unique<CpuDevice>();
}

} // namespace lamina::cpu
