#include "views/frame_loop.hpp"

#include "convert.hpp"
#include "document.hpp"

#include <algorithm>
#include <chrono>

namespace lamina::viewer {
namespace {

RendererOptions forManyFrames(RendererOptions options) {
    options.expectedFrames = 1'000'000;
    return options;
}

} // namespace

Scene DraftQuality::draftOf(Scene scene) const {
    scene.antiAliasing = AntiAliasing::None;
    if (!isFull()) {
        // A surface's time goes into its triangles, so a tiny picture of one gains nothing.
        const double least = firstShownVolume(scene) ? 0 : 0.375;
        // In steps, so that the renderer can keep its buffers from one frame to the next.
        const double share = std::clamp(std::round(level_ * 32) / 32, least, 1.0);
        scene.resolution = glm::max(glm::round(glm::dvec2(scene.resolution) * share), 1.0);
        scene.samples = std::min(scene.samples.value_or(1), std::clamp(2 * level_, 0.5, 1.0));
    }
    return scene;
}

void DraftQuality::learn(double seconds) {
    // What is left of a thirtieth of a second goes to painting, and to frames that run late.
    constexpr double budget = 0.022;
    constexpr double coarsest = 0.12;
    // One slow frame may only have loaded a texture, so each has a limited say.
    const double change = std::clamp(std::sqrt(budget / seconds), 0.7, 1.15);
    level_ = std::clamp(level_ * change, coarsest, fullLevel);
}

FrameLoop::FrameLoop(RendererOptions options, std::function<std::optional<Scene>()> source,
                     std::function<void(const Frame&)> show, Worker::OnFailure failed)
    : source_(std::move(source)), show_(std::move(show)), failed_(std::move(failed)),
      worker_(forManyFrames(options)) {
    rest_.setSingleShot(true);
    rest_.setInterval(100);
    rest_.callOnTimeout([this] { start(afterRest_); });
}

void FrameLoop::invalidate() {
    stale_ = true;
    rest_.stop();
    interruptSharpening();
    if (!drawing_) {
        start(Stage::Draft);
    }
}

void FrameLoop::interject(std::function<Worker::Outcome(Renderer&)> job) {
    interruptSharpening();
    worker_.run(std::move(job), failed_);
}

void FrameLoop::interruptSharpening() {
    // Drafts run to their end, or a long drag would show none.
    if (drawing_ != Stage::Draft) {
        stop_.request_stop();
    }
}

void FrameLoop::start(Stage stage) {
    stale_ = false;
    std::optional<Scene> scene = source_();
    if (!scene) {
        return;
    }
    std::optional<Stage> next;
    if (stage == Stage::Draft && !quality_.isFull()) {
        next = Stage::Full;
    } else if (stage != Stage::Smooth && scene->antiAliasing != AntiAliasing::None) {
        next = Stage::Smooth;
    }
    if (stage == Stage::Draft) {
        scene = quality_.draftOf(*scene);
    } else if (stage == Stage::Full) {
        scene->antiAliasing = AntiAliasing::None;
    }
    drawing_ = stage;
    stop_ = {};
    worker_.run(
        [this, stage, next, scene = std::move(*scene),
         stop = stop_.get_token()](Renderer& renderer) {
            const auto began = std::chrono::steady_clock::now();
            const Frame frame{toImage(renderer.render(scene, stop), scene.transparent),
                              scene.camera, stage, !next, renderer.info()};
            const std::chrono::duration<double> took = std::chrono::steady_clock::now() - began;
            return [this, frame, next, took, stop] {
                if (frame.stage == Stage::Draft) {
                    quality_.learn(took.count());
                }
                if (!stop.stop_requested()) {
                    show_(frame);
                }
                proceed(stop.stop_requested() ? frame.stage : next);
            };
        },
        [this, stage](const QString& error) {
            if (!error.isEmpty()) {
                failed_(error);
            }
            proceed(error.isEmpty() ? std::optional(stage) : std::nullopt);
        });
}

void FrameLoop::proceed(std::optional<Stage> next) {
    const bool sharpening = std::exchange(drawing_, std::nullopt) == Stage::Full;
    if (stale_) {
        start(Stage::Draft);
    } else if (sharpening && next == Stage::Smooth) {
        start(*next);
    } else if (next) {
        afterRest_ = *next;
        rest_.start();
    }
}

} // namespace lamina::viewer
