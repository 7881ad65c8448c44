#pragma once

#include <lamina/scene.hpp>

#include <QPainter>

// The "colour by texture" view: each atlas is shown as one flat colour.
namespace lamina::viewer {

/// Faces without a texture are white.
Scene coloredByTexture(Scene scene);

void drawAtlasLegend(QPainter& painter, const Scene& scene);

} // namespace lamina::viewer
