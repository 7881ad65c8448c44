#pragma once

#include "io/surface/vrml_node.hpp"

#include <lamina/mesh.hpp>

namespace lamina::io {

/// The mesh of a Box, Cone, Cylinder or Sphere, with the standard's UVs; nothing for other nodes.
std::optional<MeshData> vrmlSolid(const VrmlNode& node);

} // namespace lamina::io
