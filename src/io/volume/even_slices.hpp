#pragma once

#include <lamina/volume.hpp>

namespace lamina::io {

/// Completes the placement of a volume from the ascending position of each slice, given its first
/// two axes. Slices that lean stay sheared. Returns whether they were uneven, and so resampled.
bool placeSlices(VolumeData& volume, std::span<const glm::dvec3> positions);

} // namespace lamina::io
