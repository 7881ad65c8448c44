#pragma once

#include <lamina/read_options.hpp>

namespace lamina::io {

/// Applies the options that override a file's spacing and orientation.
void overridePlacement(VolumeData& volume, const ReadOptions& options);

} // namespace lamina::io
