#pragma once

#include "batch/batch.hpp"

namespace lamina::cli {

/// Such as "12 drawn, 3 skipped, 1 failed".
std::string summaryOf(std::span<const Job> jobs);

/// One JSON object to a line, and one line to a job.
std::string jsonLinesOf(std::span<const Job> jobs);

/// A page of all the pictures, to be saved as `page`.
std::string contactSheetOf(std::span<const Job> jobs, int frames,
                           const std::filesystem::path& page);

} // namespace lamina::cli
