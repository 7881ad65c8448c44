#pragma once

#include "commands.hpp"

#include <lamina/collection.hpp>

namespace lamina::cli {

struct BatchRequest {
    /// "I/N", "auto", or empty for the whole batch.
    std::string shard;
    std::filesystem::path report;
    std::filesystem::path contactSheet;
    bool force = false;
};

/// One scan of a batch, and what became of it.
struct Job {
    enum class Status { Drawn, Skipped, Failed };

    FoundScan scan;
    /// What `{name}` stands for.
    std::string name = {};
    std::filesystem::path output = {};

    Status status = Status::Failed;
    std::string error = {};
    std::vector<std::string> warnings = {};
    double seconds = 0;
};

/// False if a scan failed, which has then been reported.
bool runBatch(const Request& request, const BatchRequest& batch);

} // namespace lamina::cli
