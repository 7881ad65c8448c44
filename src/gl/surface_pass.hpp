#pragma once

#include "gl/resources.hpp"
#include "prepare/device.hpp"

namespace lamina::gl {

/// What a pass reads of the frame. The blended pass has `frameSoFar`, and a peel has `peeledTo`.
struct SurfaceInputs {
    const TextureObject* opaqueDepth = nullptr;
    const TextureObject* frameSoFar = nullptr;
    const TextureObject* peeledTo = nullptr;
    /// With `peeledTo`: what the earlier peels have gathered.
    const TextureObject* front = nullptr;
};

/// Draws the nearest fragments into the current framebuffer.
void drawSurfaces(const prepare::Frame& frame, std::span<const prepare::Draw> draws,
                  const SurfaceInputs& inputs, Resources& resources);

} // namespace lamina::gl
