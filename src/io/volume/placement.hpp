#pragma once

#include <lamina/read_options.hpp>

#include <glm/geometric.hpp>

namespace lamina::io {

inline glm::dvec3 sliceNormal(glm::dvec3 alongRow, glm::dvec3 alongColumn) {
    return glm::normalize(glm::cross(alongRow, alongColumn));
}

/// Applies the options that override a file's spacing and orientation.
void overridePlacement(VolumeData& volume, const ReadOptions& options);

} // namespace lamina::io
