#pragma once

#include "io/image/image_header.hpp"
#include "io/reading.hpp"

namespace lamina::io {

/// What a file's name says that it is, in the order in which a folder's files are preferred.
enum class FileKind { TexturedSurface, Scan, Image, Other };

FileKind kindOf(const std::filesystem::path& path);

/// Chooses the reader by the file's first bytes, or else by its name.
std::vector<Object> readObjects(const File& file, Reading& reading);

/// One object, after the options that override a volume's placement.
std::vector<Object> objectsOf(VolumeData volume, const Reading& reading);

/// These choose the decoder by the file's first bytes alone, and read only the header.
ImageHeader readImageHeader(const File& file);
Image readImage(const File& file);

} // namespace lamina::io
