#pragma once

#include "io/file.hpp"

#include <lamina/volume.hpp>

#include <string>

namespace lamina::io {

/// How one file's pixels are stored.
struct DicomPixels {
    /// Of one slice, which for a mosaic is one tile.
    glm::ivec2 size{0};
    int tilesPerSide = 1;
    VoxelType type = VoxelType::UInt16;
    int bitsStored = 0;
    int lowBit = 0;
    /// MONOCHROME1, where that is not just a way to display real units.
    bool inverted = false;
    /// The lowest and highest stored value that mean "outside the scanned area".
    std::optional<glm::dvec2> padding;
    /// Why they cannot be read. It only matters if the series is chosen.
    std::string problem;

    std::size_t sliceBytes() const {
        return static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y) *
               voxelBytes(type);
    }
    std::size_t frameBytes() const {
        return sliceBytes() * static_cast<std::size_t>(tilesPerSide * tilesPerSide);
    }
};

/// A frame, or one tile of a mosaic.
struct DicomSlice {
    std::size_t frame = 0;
    int tile = 0;
    /// Of the first pixel's centre.
    std::optional<glm::dvec3> position;
    /// From one pixel to the next in its row, and in its column.
    glm::dvec3 alongRow{1, 0, 0};
    glm::dvec3 alongColumn{0, 1, 0};
    /// Only for when positions cannot tell the spacing.
    double thickness = 1;
    double slope = 1;
    double intercept = 0;
};

/// All that Lamina takes from a DICOM file's header. Nothing in it is about the patient.
struct DicomImage {
    std::filesystem::path path;
    /// Empty if the file is to be opened again for its pixels.
    Bytes contents;
    std::string seriesUid;
    std::optional<int> seriesNumber;
    double instance = 0;
    Modality modality = Modality::Unknown;
    DicomPixels pixels;
    /// None if the file is not an image.
    std::vector<DicomSlice> slices;
};

DicomImage readDicomImage(const File& source);

} // namespace lamina::io
