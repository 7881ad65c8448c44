#pragma once

#include <lamina/box.hpp>

#include <algorithm>

namespace lamina {

/// Surveyed ground has map coordinates in x and y, and a height above the sea in z.
/// Shape alone cannot tell it from a relief that faces +Z.
inline bool isTerrain(const Box& box) {
    const glm::dvec3 size = box.size();
    const glm::dvec3 distance = glm::abs(box.center());
    const double nearer = std::min(distance.x, distance.y);
    return size.z > 0 && size.z < std::min(size.x, size.y) && distance.z < 9000 &&
           nearer > std::max({1000.0, 2 * std::max(size.x, size.y), 5 * distance.z});
}

} // namespace lamina
