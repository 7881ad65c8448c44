#pragma once

#include "io/image/tiff.hpp"
#include "io/reading.hpp"

namespace lamina::io {

/// What ImageJ or OME say about the pages of a TIFF file.
struct TiffLayout {
    /// Channels, slices and time points, in the order of `axes`, the fastest first.
    std::array<std::size_t, 3> counts{1, 1, 1};
    std::string axes = "CZT";
    /// In millimetres.
    glm::dvec3 spacing{1};
    bool microscopy = false;
};

/// All counts are 1 if the file says nothing.
TiffLayout tiffLayoutOf(const TiffContents& tiff);

/// Reads the pages of one channel and time point as a volume.
VolumeData readTiffStack(const File& file, Reading& reading);

} // namespace lamina::io
