#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <memory>
#include <stop_token>
#include <vector>

// The one place that knows the thread library, whose headers are slow to compile.
namespace lamina {

/// Runs `work`; parallel loops inside it use at most `threads` threads (0: all cores).
void withThreads(int threads, const std::function<void()>& work);

/// How many threads a parallel loop may use here, and which of them the caller is.
std::size_t threadCount();
std::size_t threadIndex();

/// Calls `body` for 0..count-1. An exception ends the loop and is thrown again.
void parallelFor(std::size_t count, const std::function<void(std::size_t)>& body);

/// Calls `body(first, end)` for runs of `grain` items, which do not depend on the thread count.
template <class Body> void parallelRuns(std::size_t count, std::size_t grain, const Body& body) {
    parallelFor((count + grain - 1) / grain,
                [&](std::size_t run) { body(run * grain, std::min(count, (run + 1) * grain)); });
}

/// The results of `body(first, end)` for the runs of `parallelRuns`, in order.
template <class Body> auto mapRuns(std::size_t count, std::size_t grain, const Body& body) {
    std::vector<decltype(body(count, count))> results((count + grain - 1) / grain);
    parallelRuns(count, grain, [&](std::size_t first, std::size_t end) {
        results[first / grain] = body(first, end);
    });
    return results;
}

/// Calls `produce(item, slot)` in parallel, and after each `consume(item, slot)`, one at a time
/// and in order. No two items in flight share a slot, and slots are below `slots`.
void parallelOrdered(std::size_t count, std::size_t slots,
                     const std::function<void(std::size_t, std::size_t)>& produce,
                     const std::function<void(std::size_t, std::size_t)>& consume);

/// Work that runs beside its starter. Destruction drops what has not begun and waits for the rest.
class BackgroundTasks {
public:
    BackgroundTasks();
    BackgroundTasks(const BackgroundTasks&) = delete;
    BackgroundTasks& operator=(const BackgroundTasks&) = delete;
    ~BackgroundTasks();

    /// `task` must not throw.
    void start(std::function<void()> task);
    void wait();

private:
    struct Group;
    std::unique_ptr<Group> group_;
};

/// Throws Cancelled if `stop` asks for it.
void checkStop(const std::stop_token& stop);

} // namespace lamina
