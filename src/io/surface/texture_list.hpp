#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// Gives the images of `ReadOptions::textures` to `materials`, which are in order of first use.
void applyTextureList(std::span<Material> materials, const std::filesystem::path& model,
                      Reading& reading);

/// Gives `NAME_0.jpg`, `NAME_1.jpg` and so on, as Artec writes them beside `NAME.obj`, to
/// `materials`. Returns whether there were any.
bool applyNumberedTextures(std::span<Material> materials, const std::filesystem::path& model,
                           Reading& reading);

} // namespace lamina::io
