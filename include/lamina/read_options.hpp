#pragma once

#include <lamina/volume.hpp>

#include <bit>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace lamina {

/// What a file does not say, or says wrongly.
struct ReadOptions {
    /// Colour images for the materials, in the order of their first use.
    std::vector<std::filesystem::path> textures = {};

    /// Which of several volumes in a file or folder to open.
    std::optional<int> series = {};
    /// Which time point to open, from 0.
    std::optional<int> time = {};
    /// The voxel edges in millimetres.
    std::optional<glm::dvec3> spacing = {};
    /// Where the three index axes point, such as "RAS".
    std::optional<std::string> orientation = {};

    /// The layout of a headerless volume. The file's name and length fill in what is not set.
    std::optional<glm::ivec3> rawSize = {};
    std::optional<VoxelType> rawType = {};
    std::optional<std::endian> rawEndian = {};
    std::optional<std::uint64_t> rawOffset = {};

    bool operator==(const ReadOptions&) const = default;
};

} // namespace lamina
