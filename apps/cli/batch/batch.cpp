#include "batch/batch.hpp"

#include "batch/jobs.hpp"
#include "batch/reports.hpp"
#include "batch/shard.hpp"
#include "batch/worker.hpp"
#include "input.hpp"
#include "output.hpp"

#include <algorithm>
#include <format>
#include <print>

namespace lamina::cli {
namespace {

/// Their endings keep the report and the page from being any scan's side file.
void checkUsage(const Request& request, const BatchRequest& batch) {
    if (!request.output.native().contains(nameField)) {
        throw OptionError("batch needs -o with {name} in it, such as -o 'out/{name}.png'");
    }
    checkOutputName(request);
    const auto check = [](const std::filesystem::path& file,
                          std::initializer_list<const char*> endings) {
        if (!file.empty() && !std::ranges::contains(endings, file.extension().string())) {
            throw OptionError(file, std::format("its name must end in {}", *endings.begin()));
        }
    };
    check(batch.report == standardOutput ? "" : batch.report, {".jsonl", ".ndjson"});
    check(batch.contactSheet, {".html", ".htm"});
    // A wrong option is one mistake, and not one for each scan.
    Request optionsAlone = request;
    optionsAlone.files.clear();
    openInput(optionsAlone, {});
}

std::vector<Job> shareOf(std::vector<Job> all, const Shard& shard) {
    std::vector<Job> share;
    for (std::size_t i = shard.index; i < all.size(); i += shard.count) {
        share.push_back(std::move(all[i]));
    }
    return share;
}

void drawWithProgress(std::span<Job> jobs, const Request& request, const BatchRequest& batch) {
    const ProgressLine progress;
    std::size_t finished = 0;
    progress.show(0, std::format("0 of {}", jobs.size()));
    workThrough(jobs, request, batch, [&](const Job& job) {
        progress.erase();
        if (job.status == Job::Status::Failed) {
            std::println(stderr, "lamina: {}", job.error);
        } else if (job.status == Job::Status::Drawn) {
            printWarnings(job.warnings);
        }
        ++finished;
        progress.show(static_cast<double>(finished) / static_cast<double>(jobs.size()),
                      std::format("{} of {}", finished, jobs.size()));
    });
}

} // namespace

bool runBatch(const Request& request, const BatchRequest& batch) {
    checkUsage(request, batch);
    const Shard shard = parseShard(batch.shard);
    std::optional<RankBarrier> ranks;
    if (shard.isRank) {
        const std::filesystem::path lock = picturesFolder(request.output) / recordsFolder / "ranks";
        makeFolderFor(lock);
        ranks.emplace(lock);
    }
    std::vector<Job> jobs = shareOf(planJobs(request), shard);
    drawWithProgress(jobs, request, batch);

    if (batch.report == standardOutput) {
        std::print("{}", jsonLinesOf(jobs));
    } else {
        std::println("{}", summaryOf(jobs));
        if (!batch.report.empty()) {
            writeText(jsonLinesOf(jobs), shard.ownFile(batch.report));
        }
    }
    if (const std::filesystem::path page = shard.ownFile(batch.contactSheet); !page.empty()) {
        writeText(contactSheetOf(jobs, request.frames, page), page);
    }
    const bool failed = std::ranges::contains(jobs, Job::Status::Failed, &Job::status);
    if (failed && ranks) {
        ranks->waitForOthers();
    }
    return !failed;
}

} // namespace lamina::cli
