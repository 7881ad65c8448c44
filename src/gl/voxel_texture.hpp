#pragma once

#include "gl/objects.hpp"

#include <lamina/volume.hpp>

#include <optional>

namespace lamina::gl {

/// A volume in one texture. One that is too long for it is cut into bricks, which lie side by side.
struct VoxelTexture {
    /// With `stackAxis`, it is a stack of 2D textures along that axis. Throws BeyondDevice.
    VoxelTexture(const Volume& volume, std::optional<int> stackAxis, const Limits& limits);

    TextureObject texture;
    /// The volume's axis along each of the texture's. What follows is in the texture's order.
    glm::ivec3 axes{0, 1, 2};
    glm::ivec3 brickSize{0};
    /// How many bricks the volume has, and how many the texture has room for.
    glm::ivec3 bricks{1};
    glm::ivec3 slots{1};
    /// stored value = texel * x + y
    glm::dvec2 toStored{1, 0};
};

} // namespace lamina::gl
