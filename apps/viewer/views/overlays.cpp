#include "views/overlays.hpp"

#include "convert.hpp"

#include <algorithm>

namespace lamina::viewer {
namespace {

constexpr QColor shadowColor(12, 13, 16, 190);

void drawMeasurements(QPainter& painter, const Workspace& workspace, const Projector& project) {
    const Scene& scene = workspace.document.scene();
    const std::vector<Anchor>& points = workspace.marks.measured;
    for (std::size_t i = 0; i < points.size(); i += 2) {
        const glm::dvec3 start = points[i].inWorld(scene);
        const glm::dvec3 end = points[std::min(i + 1, points.size() - 1)].inWorld(scene);
        const auto from = project(start);
        const auto to = project(end);
        drawLine(painter, from, to, markColor);
        for (const auto& pixel : {from, to}) {
            if (pixel) {
                drawDot(painter, *pixel, 3.5, markColor);
            }
        }
        if (from && to && i + 1 < points.size() &&
            painter.window().contains(((*from + *to) / 2).toPoint())) {
            drawLabel(painter, (*from + *to) / 2 + QPointF(6, 6),
                      shownLength(scene, glm::distance(start, end)), markColor);
        }
    }
}

void drawBadge(QPainter& painter, QPointF center, const QString& text, const QColor& color) {
    drawDot(painter, center, 9, color);
    painter.setPen(Qt::black);
    painter.drawText(QRectF(center - QPointF(10, 10), QSizeF(20, 20)), Qt::AlignCenter, text);
}

} // namespace

QRectF drawLabel(QPainter& painter, QPointF topLeft, const QString& text, const QColor& color) {
    const QSizeF size = painter.fontMetrics().size(0, text) + QSize(12, 6);
    const QRectF plate(
        QPointF(std::max(0.0, std::min(topLeft.x(), painter.window().width() - size.width())),
                std::min(topLeft.y(), painter.window().height() - size.height())),
        size);
    painter.setPen(Qt::NoPen);
    painter.setBrush(shadowColor);
    painter.drawRoundedRect(plate, 4, 4);
    painter.setPen(color);
    painter.drawText(plate, Qt::AlignCenter, text);
    return plate;
}

void drawLine(QPainter& painter, std::optional<QPointF> from, std::optional<QPointF> to,
              const QColor& color) {
    if (from && to) {
        for (const QPen& pen : {QPen(QColor(0, 0, 0, 110), 3), QPen(color, 1.5)}) {
            painter.setPen(pen);
            painter.drawLine(*from, *to);
        }
    }
}

void drawDot(QPainter& painter, QPointF center, double radius, const QColor& color) {
    painter.setPen(QPen(shadowColor, 1.5));
    painter.setBrush(color);
    painter.drawEllipse(center, radius, radius);
}

void drawMarks(QPainter& painter, const Workspace& workspace, const std::vector<Anchor>& points,
               const Projector& project) {
    if (workspace.tool() != Tool::Align) {
        drawMeasurements(painter, workspace, project);
        return;
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (const auto pixel = project(points[i].inWorld(workspace.document.scene()))) {
            // The number stands aside, to leave the picked place in sight.
            const QPointF badge = *pixel + QPointF(14, -14);
            drawLine(painter, pixel, badge, markColor);
            drawDot(painter, *pixel, 3, markColor);
            drawBadge(painter, badge, QString::number(i + 1), markColor);
        }
    }
}

void drawOrientation(QPainter& painter, const Lens& lens, bool anatomical) {
    const QPointF center(52, painter.window().height() - 52);
    const auto direction = [&](int axis) { return lens.inView(glm::dmat3(1)[axis]); };
    std::array axes{0, 1, 2};
    std::ranges::sort(axes, std::greater(), [&](int axis) { return direction(axis).z; });
    for (const int axis : axes) {
        const QPointF tip = center + toPoint(glm::dvec2(direction(axis)) * 34.0);
        drawLine(painter, center, tip, axisColors.at(axis));
        drawBadge(painter, tip, QChar((anatomical ? "LPS" : "XYZ")[axis]), axisColors.at(axis));
    }
}

} // namespace lamina::viewer
