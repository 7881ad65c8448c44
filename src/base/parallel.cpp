#include "base/parallel.hpp"

#include <lamina/error.hpp>

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/parallel_pipeline.h>
#include <oneapi/tbb/task_arena.h>
#include <oneapi/tbb/task_group.h>

namespace lamina {

void withThreads(int threads, const std::function<void()>& work) {
    if (threads <= 0) {
        work();
        return;
    }
    // TBB prints a warning when an arena asks for more than this.
    const std::size_t allowed =
        tbb::global_control::active_value(tbb::global_control::max_allowed_parallelism);
    tbb::task_arena(std::min(threads, static_cast<int>(allowed))).execute(work);
}

std::size_t threadCount() {
    return static_cast<std::size_t>(tbb::this_task_arena::max_concurrency());
}

std::size_t threadIndex() {
    return static_cast<std::size_t>(std::max(0, tbb::this_task_arena::current_thread_index()));
}

void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body) {
    if (count == 1) {
        body(0);
        return;
    }
    // Isolation keeps a thread that holds a lock from taking up outer work that wants it.
    tbb::this_task_arena::isolate(
        [&] { tbb::parallel_for(std::size_t{0}, count, body, tbb::simple_partitioner()); });
}

void parallelOrdered(std::size_t count, std::size_t slots,
                     const std::function<void(std::size_t, std::size_t)>& produce,
                     const std::function<void(std::size_t, std::size_t)>& consume) {
    std::size_t next = 0;
    const auto issue = [&](tbb::flow_control& flow) {
        if (next == count) {
            flow.stop();
        }
        return next++;
    };
    const auto make = [&](std::size_t item) {
        produce(item, item % slots);
        return item;
    };
    const auto take = [&](std::size_t item) { consume(item, item % slots); };
    using Mode = tbb::filter_mode;
    tbb::this_task_arena::isolate([&] {
        tbb::parallel_pipeline(
            slots, tbb::make_filter<void, std::size_t>(Mode::serial_in_order, issue) &
                       tbb::make_filter<std::size_t, std::size_t>(Mode::parallel, make) &
                       tbb::make_filter<std::size_t, void>(Mode::serial_in_order, take));
    });
}

struct BackgroundTasks::Group : tbb::task_group {};

BackgroundTasks::BackgroundTasks() : group_(std::make_unique<Group>()) {}

BackgroundTasks::~BackgroundTasks() {
    group_->cancel();
    group_->wait();
}

void BackgroundTasks::start(std::function<void()> task) {
    group_->run(std::move(task));
}

void BackgroundTasks::wait() {
    group_->wait();
}

void checkStop(const std::stop_token& stop) {
    if (stop.stop_requested()) {
        throw Cancelled();
    }
}

} // namespace lamina
