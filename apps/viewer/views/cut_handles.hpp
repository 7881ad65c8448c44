#pragma once

#include "views/overlays.hpp"

// The crop box and the clip planes as things to see and drag.
namespace lamina::viewer {

struct CutHandle {
    /// Of the edit.
    QString name;
    glm::dvec3 position;
    /// The unit vector that it slides along. Without one it follows the mouse.
    std::optional<glm::dvec3> rail;
    QColor color;
    std::function<void(Scene&, const glm::dvec3& to)> move;

    /// Where a drag of so many pixels takes it.
    glm::dvec3 draggedBy(QPointF drag, const Lens& lens) const;
};

/// Those that can be seen and moved through `lens`.
std::vector<CutHandle> cutHandles(const Scene& scene, const Lens& lens);
std::optional<CutHandle> cutHandleAt(const Scene& scene, const Lens& lens, QPointF pixel);
void drawCuts(QPainter& painter, const Scene& scene, const Lens& lens);

/// Moves one of the box's six sides, but not past the opposite one. Sides 0 to 2 are the low ones.
void moveSide(Box& box, int side, double to);

} // namespace lamina::viewer
