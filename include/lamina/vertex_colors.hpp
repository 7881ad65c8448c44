#pragma once

#include <lamina/mesh.hpp>

namespace lamina {

/// Whether the mesh has vertex colours that carry their own light, as a photo does, rather than a
/// few flat tones. `Lighting::Auto` leaves those unlit.
bool hasPhotoColors(const MeshData& mesh);

/// Whether the alpha of its vertex colours means anything.
bool hasVertexAlpha(const MeshData& mesh);

} // namespace lamina
