#pragma once

#include "io/image/image_header.hpp"

#include <bit>

namespace lamina::io {

struct TiffContents {
    /// Without thumbnails and pyramid levels.
    std::vector<ImageHeader> pages;
    /// Where each page's values start, if they are stored as they are.
    std::vector<std::optional<std::size_t>> plainOffsets;

    // The rest is about the first page.
    std::string description;
    /// Pixels per unit, or zero.
    glm::dvec2 resolution{0};
    std::endian order = std::endian::little;
};

bool isTiff(std::string_view start);

/// Reads the directories of up to `mostPages` pages of a TIFF or BigTIFF file.
TiffContents readTiffContents(const Bytes& bytes, std::size_t mostPages);

/// The first page.
ImageHeader readTiff(const Bytes& bytes);

} // namespace lamina::io
