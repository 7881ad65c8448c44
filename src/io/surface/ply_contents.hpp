#pragma once

#include "io/surface/face_runs.hpp"

#include "io/reading.hpp"
#include "io/surface/ply_header.hpp"

namespace lamina::io {

struct PlyContents {
    /// Without materials.
    MeshData mesh;
    /// A run's material is its texture number plus 1, or 0 if it has no texture.
    std::vector<FaceRun> runs;
};

/// Gathers the elements that can be drawn.
PlyContents readPlyContents(std::string_view file, const PlyHeader& header, const Reading& reading);

} // namespace lamina::io
