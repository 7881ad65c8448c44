#pragma once

#include "batch/batch.hpp"

namespace lamina::cli {

/// Draws the jobs that are not done yet, several at a time, and notes in each how it went.
/// `onFinished` is called for one job at a time.
void workThrough(std::span<Job> jobs, const Request& request, const BatchRequest& batch,
                 const std::function<void(const Job&)>& onFinished);

} // namespace lamina::cli
