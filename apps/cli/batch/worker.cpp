#include "batch/worker.hpp"

#include "batch/jobs.hpp"
#include "batch/record.hpp"
#include "output.hpp"

#include <algorithm>
#include <atomic>
#include <climits>
#include <future>
#include <mutex>
#include <optional>

#include <sched.h>

namespace lamina::cli {
namespace {

/// A small scan cannot keep many cores busy, so several are drawn at once. Large ones can, and
/// take turns so that their memory does not add up.
class LargeScanTurn {
public:
    explicit LargeScanTurn(std::atomic_flag& turn) : turn_(&turn) {}
    LargeScanTurn(const LargeScanTurn&) = delete;
    LargeScanTurn& operator=(const LargeScanTurn&) = delete;
    ~LargeScanTurn() {
        if (isLarge()) {
            turn_->clear();
            turn_->notify_all();
        }
    }

    /// Waits for the turn when the files add up to a large scan.
    void count(const std::filesystem::path& file) {
        std::error_code error;
        const std::uintmax_t size = file_size(file, error);
        if (!isLarge() && !error) {
            bytes_ += size;
            while (isLarge() && turn_->test_and_set()) {
                turn_->wait(true);
            }
        }
    }
    bool isLarge() const { return bytes_ > 32 << 20; }

private:
    std::atomic_flag* turn_;
    std::uintmax_t bytes_ = 0;
};

class Worker {
public:
    /// `forSmall` is the request as it applies to small scans.
    Worker(const Request& request, const Request& forSmall, const BatchRequest& batch,
           std::atomic_flag& largeTurn)
        : request_(&request), smallThreads_(forSmall.engine.threads), batch_(&batch),
          largeTurn_(&largeTurn), renderer_(rendererFor(forSmall)) {}

    void run(Job& job) {
        const auto start = std::chrono::steady_clock::now();
        try {
            job.status = drawUnlessDone(job);
        } catch (const std::exception& error) {
            job.error = causeOf(error);
            const std::string name = printable(job.scan.path.string());
            job.error = job.error.starts_with(name) ? job.error : name + ": " + job.error;
        }
        job.seconds =
            std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
    }

private:
    Job::Status drawUnlessDone(Job& job) {
        Request single = *request_;
        single.files = {job.scan.path};
        single.output = job.output;
        Record record(picturesFolder(request_->output) / recordsFolder, single, job);
        if (!batch_->force && record.isCurrent()) {
            job.warnings = record.warnings();
            return Job::Status::Skipped;
        }
        const std::vector<std::filesystem::path> outputs = outputFiles(single);
        if (!record.exists()) {
            std::ranges::for_each(outputs, [&](const auto& file) { protectCollection(file, job); });
        }
        LargeScanTurn turn(*largeTurn_);
        // Where the size is plain beforehand, none of the shared threads has to wait.
        std::ranges::for_each(job.scan.files.empty() ? single.files : job.scan.files,
                              [&](const auto& file) { turn.count(file); });
        const auto threads = [&] {
            return turn.isLarge() ? request_->engine.threads : smallThreads_;
        };
        single.engine.threads = threads();
        const Input input = openInput(
            single, outputs,
            {.onFile = [&](const auto& file) { turn.count(file); }, .folderFiles = job.scan.files});
        job.warnings = input.warnings;
        makeFolderFor(outputs[0]);
        record.begin(input);
        single.engine.threads = threads();
        // A renderer holds on to its last scene, so a large one gets its own.
        std::optional<Renderer> own;
        drawScene(single, turn.isLarge() ? own.emplace(rendererFor(single)) : renderer_,
                  input.scene, ProgressLine(false));
        record.end();
        return Job::Status::Drawn;
    }

    /// A picture among the scans that no batch has drawn may be some other model's texture.
    void protectCollection(const std::filesystem::path& output, const Job& job) const {
        const auto holdsOutput = [&](const std::filesystem::path& path) {
            return liesIn(output, path);
        };
        if (exists(output) &&
            (holdsOutput(job.scan.root) || std::ranges::any_of(request_->files, holdsOutput))) {
            throw Error(output, "is among the input files and is not a batch's picture, so Lamina "
                                "does not write over it");
        }
    }

    const Request* request_;
    int smallThreads_;
    const BatchRequest* batch_;
    std::atomic_flag* largeTurn_;
    Renderer renderer_;
};

/// Schedulers bind a process to some of the machine's cores.
int usableCores() {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
}

int workerCount(const Request& request, std::size_t jobs) {
    constexpr std::size_t most = 16;
    if (request.engine.backend == Backend::Gl || request.frames > 0) {
        return 1;
    }
    const int threads = request.engine.threads > 0 ? request.engine.threads : INT_MAX;
    return std::min(
        {threads, usableCores(), static_cast<int>(std::clamp<std::size_t>(jobs, 1, most))});
}

} // namespace

void workThrough(std::span<Job> jobs, const Request& request, const BatchRequest& batch,
                 const std::function<void(const Job&)>& onFinished) {
    const int workers = workerCount(request, jobs.size());
    Request shared = request;
    shared.engine.threads /= workers;
    // With a long queue for each core, sharing a small scan's work out only costs time.
    Request forSmall = shared;
    if (workers == usableCores() && std::ssize(jobs) >= 8L * workers) {
        forSmall.engine.threads = 1;
    }
    std::atomic<std::size_t> next = 0;
    std::atomic_flag largeTurn;
    std::mutex reporting;
    const auto work = [&] {
        Worker worker(shared, forSmall, batch, largeTurn);
        for (std::size_t i = next++; i < jobs.size(); i = next++) {
            worker.run(jobs[i]);
            const std::scoped_lock lock(reporting);
            onFinished(jobs[i]);
        }
    };
    std::vector<std::future<void>> others(static_cast<std::size_t>(workers - 1));
    std::ranges::generate(others, [&] { return std::async(std::launch::async, work); });
    work();
    std::ranges::for_each(others, &std::future<void>::get);
}

} // namespace lamina::cli
