#pragma once

#include <lamina/renderer.hpp>

#include <QThreadPool>

#include <functional>

namespace lamina::viewer {

/// A thread that does jobs in order. Its destructor waits for them, and drops their outcomes.
class Worker : public QObject {
public:
    /// What a job leaves for the UI thread to do.
    using Outcome = std::function<void()>;
    /// Called on the UI thread with what the job threw. The text is empty if it was cancelled.
    using OnFailure = std::function<void(const QString&)>;

    Worker();
    void run(std::function<Outcome()> job, OnFailure failed);
    /// Whether every job's outcome has been handled.
    bool idle() const { return pending_ == 0; }

private:
    int pending_ = 0;
    QThreadPool thread_;
};

/// A worker whose jobs share one renderer.
class RenderWorker {
public:
    explicit RenderWorker(const RendererOptions& options) : options_(options) {}

    void run(std::function<Worker::Outcome(Renderer&)> job, Worker::OnFailure failed);
    bool idle() const { return worker_.idle(); }

private:
    RendererOptions options_;
    /// Made by the first job, because starting a GPU driver takes a while.
    std::optional<Renderer> renderer_;
    Worker worker_;
};

} // namespace lamina::viewer
