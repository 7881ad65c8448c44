#pragma once

#include "io/dicom/dicom_image.hpp"

namespace lamina::io {

struct StackedSlice {
    const DicomImage* image;
    const DicomSlice* slice;
};

/// The slices of one series that have one size and one orientation.
struct DicomStack {
    /// The series number, or an unused one if that is missing or taken.
    int number = 0;
    /// Along the slice normal. Each place has the slices that repeat it, in the order of their
    /// instance and frame numbers. Slices without a position each have their own place.
    std::vector<std::vector<StackedSlice>> places;

    const StackedSlice& first() const { return places[0][0]; }
    std::size_t timeCount() const;
    std::vector<StackedSlice> at(std::size_t time) const;
};

/// The largest first; in a tie, the lowest series number, then the lowest instance number.
std::vector<DicomStack> findDicomStacks(std::span<const DicomImage> images);

} // namespace lamina::io
