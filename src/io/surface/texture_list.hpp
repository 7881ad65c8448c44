#pragma once

#include "io/reading.hpp"

namespace lamina::io {

/// The image that `ReadOptions::textures` gives to a material, counted in order of first use.
std::optional<Texture> givenTexture(std::size_t material, Reading& reading);

/// Warns if textures were given, but not one for each material.
void checkGivenTextures(std::size_t materials, const std::filesystem::path& model,
                        Reading& reading);

/// Removes, with a warning, the textures whose UV set the mesh lacks.
void dropUnmappedTextures(MeshData& mesh, const std::filesystem::path& model, Reading& reading);

/// Gives `NAME_0.jpg`, `NAME_1.jpg` and so on, as Artec writes them beside `NAME.obj`, to
/// `materials`. Returns whether there were any.
bool applyNumberedTextures(std::span<Material> materials, const std::filesystem::path& model,
                           Reading& reading);

} // namespace lamina::io
