#pragma once

#include "worker.hpp"

#include <QImage>
#include <QTimer>

namespace lamina::viewer {

/// Chooses how coarse a picture must be to be drawn in time, from how long the last ones took.
class DraftQuality {
public:
    Scene draftOf(Scene scene) const;
    void learn(double seconds);
    /// Whether a draft lacks only anti-aliasing.
    bool isFull() const { return level_ >= fullLevel; }

private:
    /// Up to 1, the share of the picture's width. Rays get all their samples last.
    static constexpr double fullLevel = 1.4;
    double level_ = 0.5;
};

enum class Stage { Draft, Full, Smooth };

struct Frame {
    QImage image;
    Camera camera;
    Stage stage = Stage::Draft;
    /// Whether no better one follows.
    bool last = false;
    BackendInfo backend;
};

/// Draws drafts while the scene changes, sharpens once it rests, and then does nothing.
class FrameLoop {
public:
    /// `source` gives the scene with a fitted camera, or nothing while there is none to draw.
    FrameLoop(RendererOptions options, std::function<std::optional<Scene>()> source,
              std::function<void(const Frame&)> show, Worker::OnFailure failed);
    FrameLoop(const FrameLoop&) = delete;
    FrameLoop& operator=(const FrameLoop&) = delete;
    ~FrameLoop() { stop_.request_stop(); }

    void invalidate();
    /// Drops the frame that is being drawn, because it shows another scene.
    void abandon() { stop_.request_stop(); }
    /// Runs a job on the renderer without waiting for a picture to be sharpened.
    void interject(std::function<Worker::Outcome(Renderer&)> job);
    bool idle() const { return worker_.idle() && !rest_.isActive(); }

private:
    void start(Stage stage);
    void interruptSharpening();
    void proceed(std::optional<Stage> next);

    std::function<std::optional<Scene>()> source_;
    std::function<void(const Frame&)> show_;
    Worker::OnFailure failed_;
    DraftQuality quality_;
    std::optional<Stage> drawing_;
    Stage afterRest_ = Stage::Full;
    bool stale_ = false;
    std::stop_source stop_;
    QTimer rest_;
    RenderWorker worker_;
};

} // namespace lamina::viewer
