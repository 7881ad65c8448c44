#pragma once

#include "io/surface/vrml_node.hpp"

#include <lamina/mesh.hpp>

#include <map>

namespace lamina::io {

/// Turns geometry nodes into meshes. What USE shares in the file stays shared.
class VrmlGeometry {
public:
    /// Nothing for a kind of node that is not read, and no positions for an empty one. A mesh that
    /// is to be `textured` gets the standard's default UVs if it has no others.
    std::optional<MeshData> meshOf(const VrmlNode& node, bool textured);

private:
    MeshData faceSet(const VrmlNode& node);
    MeshData pointSet(const VrmlNode& node);
    /// The one array that a Coordinate, Normal, Color or TextureCoordinate node holds.
    const MeshData& arrayOf(const VrmlNode& node, std::string_view field);

    std::map<const VrmlNode*, std::optional<MeshData>> meshes_;
    std::map<std::pair<const VrmlNode*, std::string_view>, MeshData> arrays_;
};

} // namespace lamina::io
