#pragma once

#include "slice/canvas.hpp"

#include <lamina/slice.hpp>

namespace lamina::slice {

/// Where a placed mesh crosses the frame's plane.
std::vector<Segment> outlineOf(const MeshData& mesh, const glm::dmat4& transform,
                               const SliceFrame& frame);

} // namespace lamina::slice
