#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// The size in a name such as `head256x256x109`.
std::optional<glm::ivec3> sizeInName(const std::filesystem::path& path);

/// Reads a volume without a header, laid out as the options, the name and the length say.
VolumeData readRaw(const File& file, Reading& reading);

} // namespace lamina::io
