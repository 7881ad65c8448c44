#pragma once

#include <lamina/scene.hpp>

#include <cstdint>
#include <functional>
#include <span>

namespace lamina::io {

/// Consecutive triangles of a file that share an object, a material and a group.
struct FaceRun {
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    std::uint32_t object = 0;
    std::uint32_t material = 0;
    std::uint32_t group = 0;
};

/// Cuts the runs wherever `materialOf(run, triangle)` changes.
std::vector<FaceRun>
splitRuns(std::span<const FaceRun> runs,
          const std::function<std::uint32_t(const FaceRun&, std::uint32_t)>& materialOf);

/// One surface for each object that has faces, with the faces of each material side by side.
/// The surfaces share the vertices of `whole`, whose parts are ignored.
std::vector<Object> splitIntoObjects(MeshData whole, std::vector<FaceRun> runs,
                                     std::span<const std::string> objectNames,
                                     std::span<const std::string> groupNames);

} // namespace lamina::io
