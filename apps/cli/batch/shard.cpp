#include "batch/shard.hpp"

#include <lamina/settings.hpp>

#include <charconv>
#include <cstdlib>
#include <format>
#include <print>
#include <thread>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

namespace lamina::cli {
namespace {

std::optional<std::size_t> wholeNumber(std::string_view text) {
    std::uint32_t value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

std::optional<std::size_t> variable(const char* name) {
    const char* text = std::getenv(name);
    const auto value = text != nullptr ? wholeNumber(text) : std::nullopt;
    if (text != nullptr && !value) {
        throw OptionError(std::format("--shard auto: {} is not a number", name));
    }
    return value;
}

/// This process among those that mpirun or srun started together.
std::optional<Shard> ownTask() {
    // Open MPI, then MPICH and its relatives.
    for (const auto& [rank, size] : {std::pair("OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"),
                                     std::pair("PMI_RANK", "PMI_SIZE")}) {
        if (variable(rank) && variable(size)) {
            return Shard{*variable(rank), *variable(size), true};
        }
    }
    // A job's own script is told how many tasks srun would start, but runs alone.
    const bool jobScript =
        std::getenv("SLURM_JOB_ID") != nullptr && std::getenv("SLURM_STEP_ID") == nullptr;
    if (!jobScript && variable("SLURM_PROCID") && variable("SLURM_NTASKS")) {
        return Shard{*variable("SLURM_PROCID"), *variable("SLURM_NTASKS")};
    }
    return std::nullopt;
}

/// This job among those of a Slurm array.
std::optional<Shard> ownArrayJob() {
    const auto id = variable("SLURM_ARRAY_TASK_ID");
    const auto count = variable("SLURM_ARRAY_TASK_COUNT");
    if (!id || !count) {
        return std::nullopt;
    }
    const std::size_t first = variable("SLURM_ARRAY_TASK_MIN").value_or(0);
    const std::size_t step =
        std::max<std::size_t>(variable("SLURM_ARRAY_TASK_STEP").value_or(1), 1);
    const std::size_t last = first + ((*count - 1) * step);
    if (variable("SLURM_ARRAY_TASK_MAX").value_or(last) != last) {
        throw OptionError("--shard auto: the Slurm array has gaps; give --shard I/N");
    }
    return Shard{(*id - first) / step, *count};
}

Shard fromEnvironment() {
    if (!ownTask() && !ownArrayJob()) {
        std::print(stderr, "lamina: warning: --shard auto finds no mpirun, srun or Slurm array, so "
                           "this process does it all\n");
    }
    const Shard task = ownTask().value_or(Shard());
    const Shard job = ownArrayJob().value_or(Shard());
    return {(job.index * task.count) + task.index, job.count * task.count, task.isRank};
}

} // namespace

std::filesystem::path Shard::ownFile(const std::filesystem::path& path) const {
    if (count == 1 || path.empty() || path == "-") {
        return path;
    }
    return std::filesystem::path(path).replace_extension(
        std::format(".{}{}", index, path.extension().string()));
}

Shard parseShard(const std::string& text) {
    Shard shard;
    if (text == "auto") {
        shard = fromEnvironment();
    } else if (!text.empty()) {
        const std::size_t slash = text.find('/');
        shard.index = wholeNumber(text.substr(0, slash)).value_or(SIZE_MAX);
        shard.count =
            slash == std::string::npos ? 0 : wholeNumber(text.substr(slash + 1)).value_or(0);
    }
    if (shard.index >= shard.count) {
        throw OptionError("--shard: expected auto, or I/N with I from 0 to N-1");
    }
    return shard;
}

RankBarrier::RankBarrier(const std::filesystem::path& file)
    : lock_(open(file.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666)) {
    flock(lock_, LOCK_SH);
}

RankBarrier::~RankBarrier() {
    close(lock_);
}

void RankBarrier::waitForOthers() const {
    flock(lock_, LOCK_UN);
    // A rank that fails at once may be done before the slowest has taken its lock.
    std::this_thread::sleep_for(std::chrono::seconds(1));
    flock(lock_, LOCK_EX);
    flock(lock_, LOCK_UN);
}

} // namespace lamina::cli
