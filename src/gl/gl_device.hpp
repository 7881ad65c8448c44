#pragma once

#include "gl/context.hpp"
#include "prepare/device.hpp"

namespace lamina::gl {

/// Throws BeyondDevice if OpenGL 3.3 is not to be had.
std::unique_ptr<prepare::Device> makeDevice(const RendererOptions& options);

} // namespace lamina::gl
