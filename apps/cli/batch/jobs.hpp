#pragma once

#include "batch/batch.hpp"

namespace lamina::cli {

inline constexpr std::string_view nameField = "{name}";

/// The hidden folder, beside a batch's pictures, that says how each was made.
inline constexpr std::string_view recordsFolder = ".lamina-batch";

/// The folder that holds all the pictures of an output pattern.
std::filesystem::path picturesFolder(const std::filesystem::path& pattern);

/// Whether `path` is in or below `folder`, once links are followed.
bool liesIn(const std::filesystem::path& path, const std::filesystem::path& folder);

/// A job for each scan in the request's paths, no two with one output. Every shard gets the same.
std::vector<Job> planJobs(const Request& request);

} // namespace lamina::cli
