#pragma once

#include <lamina/collection.hpp>

#include <span>

// The series among the files of one folder.
namespace lamina::collection {

bool looksLikeDicom(const std::filesystem::path& file);

std::vector<FoundScan> dicomSeries(std::span<const std::filesystem::path> files);

/// Runs of at least `fewest` numbered images of one size, and TIFF files with several pages.
std::vector<FoundScan> imageSeries(const std::vector<std::filesystem::path>& images,
                                   std::size_t fewest);

} // namespace lamina::collection
