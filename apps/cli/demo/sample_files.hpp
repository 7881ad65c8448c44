#pragma once

#include <filesystem>

namespace lamina::cli::demo {

/// Writes scan.obj, scan.mtl and three JPEG atlases: a gilded head with its light baked in.
void writeScan(const std::filesystem::path& folder);

/// Writes ct.nrrd, in Hounsfield units.
void writeCt(const std::filesystem::path& folder);

} // namespace lamina::cli::demo
