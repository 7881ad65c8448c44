#pragma once

#include "views/navigation.hpp"
#include "workspace.hpp"

#include <QPainter>

#include <array>

// What the views paint over their pictures.
namespace lamina::viewer {

/// Of X, Y and Z, and of the slices across them.
inline constexpr std::array<QColor, 3> axisColors{
    {{240, 100, 95}, {120, 205, 110}, {100, 165, 255}}};
inline constexpr QColor markColor(255, 205, 80);

/// Where a world point is shown, if it is.
using Projector = std::function<std::optional<QPointF>(const glm::dvec3&)>;

/// Text on a dark plate that stays inside the view. Returns the plate.
QRectF drawLabel(QPainter& painter, QPointF topLeft, const QString& text,
                 const QColor& color = Qt::white);
/// With a dark edge, so that it shows on any picture.
void drawLine(QPainter& painter, std::optional<QPointF> from, std::optional<QPointF> to,
              const QColor& color);
void drawDot(QPainter& painter, QPointF center, double radius, const QColor& color);

/// The measurements or, while aligning, the numbered `points`.
void drawMarks(QPainter& painter, const Workspace& workspace, const std::vector<Anchor>& points,
               const Projector& project);

/// With a volume the axes have their anatomical letters.
void drawOrientation(QPainter& painter, const Lens& lens, bool anatomical);

} // namespace lamina::viewer
