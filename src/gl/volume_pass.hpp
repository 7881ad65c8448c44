#pragma once

#include "gl/resources.hpp"
#include "prepare/device.hpp"

namespace lamina::gl {

/// Textures of closeness. Without them, rays run from the near plane to the end of the volumes.
struct RayLimits {
    const TextureObject* from = nullptr;
    const TextureObject* to = nullptr;
    /// The opaque surfaces.
    const TextureObject* wall = nullptr;
};

/// Draws the volumes' light front to back, by the plan's technique, with the current blending, into
/// the current framebuffer. `front` is its colour texture, and it has no depth buffer.
void drawVolumes(const prepare::Frame& frame, const RayLimits& limits, const TextureObject& front,
                 Resources& resources);

} // namespace lamina::gl
