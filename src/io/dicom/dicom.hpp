#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// Whether a file starts with the preamble and the mark of DICOM.
bool isDicom(std::string_view start);
/// Whether it could be one of the older files that start with their first element.
bool mayBeBareDicom(std::string_view start);

/// Reads one file alone.
VolumeData readDicom(const File& file, Reading& reading);

/// Reads one volume from the DICOM images among `files`; nothing if there are none.
std::optional<VolumeData> readDicomFolder(const std::filesystem::path& folder,
                                          std::span<const std::filesystem::path> files,
                                          Reading& reading);

} // namespace lamina::io
