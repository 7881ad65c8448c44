#include "worker.hpp"

#include "convert.hpp"

#include <lamina/error.hpp>

#include <QTimer>

namespace lamina::viewer {

Worker::Worker() {
    thread_.setMaxThreadCount(1);
    thread_.setExpiryTimeout(-1);
}

void Worker::run(std::function<Outcome()> job, OnFailure failed) {
    ++pending_;
    thread_.start([this, job = std::move(job), failed = std::move(failed)] {
        Outcome outcome;
        try {
            outcome = job();
        } catch (const Cancelled&) {
            outcome = [failed] { failed({}); };
        } catch (const std::bad_alloc&) {
            outcome = [failed] { failed("There is not enough memory for this job."); };
        } catch (const std::exception& error) {
            outcome = [failed, message = shown(error.what())] { failed(message); };
        }
        QTimer::singleShot(0, this, [this, outcome] {
            --pending_;
            outcome();
        });
    });
}

void RenderWorker::run(std::function<Worker::Outcome(Renderer&)> job, Worker::OnFailure failed) {
    worker_.run(
        [this, job = std::move(job)] {
            return job(renderer_ ? *renderer_ : renderer_.emplace(options_));
        },
        std::move(failed));
}

} // namespace lamina::viewer
