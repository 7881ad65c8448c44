#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// Reads the scan in and below a folder: a DICOM series, a model, a volume or a stack of images.
std::vector<Object> readFolder(const std::filesystem::path& folder, Reading& reading);

/// Reads an archive as such a folder, without writing anything.
std::vector<Object> readZip(const File& file, Reading& reading);

} // namespace lamina::io
