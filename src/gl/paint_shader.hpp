#pragma once

#include "gl/resources.hpp"

namespace lamina::gl {

/// Adds the function `paint`, which runs a whole layer stack, and the textures that it reads.
/// Returns the mesh's UV sets that the vertex shader must pass on, in order.
std::vector<int> addPaint(Shader& shader, const prepare::Paint& paint, Resources& resources);

} // namespace lamina::gl
