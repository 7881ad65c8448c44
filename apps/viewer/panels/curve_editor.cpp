#include "panels/curve_editor.hpp"

#include "views/overlays.hpp"

#include "convert.hpp"

#include <QColorDialog>
#include <QMouseEvent>

#include <algorithm>

namespace lamina::viewer {
namespace {

constexpr double gripReach = 8;

template <class T> std::size_t insertPoint(Curve<T>& curve, const typename Curve<T>::Point& point) {
    const auto after = std::ranges::upper_bound(curve.points, point.at, {}, &Curve<T>::Point::at);
    const auto index = after - curve.points.begin();
    curve.points.insert(after, point);
    return index;
}

template <class T> void removePoint(Curve<T>& curve, std::size_t index) {
    if (curve.points.size() > 1) {
        curve.points.erase(curve.points.begin() + static_cast<std::ptrdiff_t>(index));
    }
}

/// The point stops at its neighbours.
template <class T> void slidePoint(Curve<T>& curve, std::size_t index, double to) {
    auto& points = curve.points;
    to = index > 0 ? std::max(to, points[index - 1].at) : to;
    points[index].at = index + 1 < points.size() ? std::min(to, points[index + 1].at) : to;
}

template <class T> void shiftCurve(Curve<T>& curve, double by) {
    for (auto& point : curve.points) {
        point.at += by;
    }
}

} // namespace

CurveEditor::CurveEditor(std::function<void(const TransferFunction&)> edited)
    : edited_(std::move(edited)) {
    setAccessibleName("Transfer function");
    setFixedHeight(13 * fontMetrics().height());
    setMouseTracking(true);
}

void CurveEditor::setFunction(const Volume& volume, TransferFunction function) {
    const auto sameCount = [](const auto& a, const auto& b) {
        return a.points.size() == b.points.size();
    };
    if (!sameCount(function.opacity, function_.opacity) ||
        !sameCount(function.color, function_.color)) {
        held_.reset();
    }
    volume_ = volume;
    function_ = std::move(function);
    fitAxis();
}

void CurveEditor::fitAxis() {
    // The axis must not move under a drag.
    if (!held_) {
        const auto values = volume_->sortedSample();
        // A few outliers, such as metal, would squeeze all else into a corner.
        const std::size_t outliers = values.size() / 2000;
        axis_ = values.empty() ? glm::dvec2(0, 1)
                               : glm::dvec2(values[outliers], values[values.size() - 1 - outliers]);
        const double reach = axis_.y - axis_.x;
        const glm::dvec2 limits =
            reach > 0 ? axis_ + glm::dvec2(-reach, reach) : glm::dvec2(-1e300, 1e300);
        axis_.x = std::clamp(function_.opacity.points.front().at, limits.x, axis_.x);
        axis_.y = std::clamp(function_.opacity.points.back().at, axis_.y, limits.y);
        axis_.y = axis_.y > axis_.x ? axis_.y : axis_.x + std::max(1.0, std::abs(axis_.x));
    }
    update();
}

QRectF CurveEditor::plot() const {
    return QRectF(rect()).adjusted(6, 6, -6, -26 - fontMetrics().height());
}

QRectF CurveEditor::strip() const {
    return {plot().left(), plot().bottom() + 9, plot().width(), 14};
}

double CurveEditor::xOf(double value) const {
    return plot().left() + (plot().width() * (value - axis_.x) / (axis_.y - axis_.x));
}

// Height is the square root of opacity, because a few per cent already make a fog.
QPointF CurveEditor::pixelOf(const Curve<double>::Point& point) const {
    return {xOf(point.at),
            plot().bottom() - (plot().height() * std::sqrt(std::clamp(point.value, 0.0, 1.0)))};
}

Curve<double>::Point CurveEditor::pointAt(QPointF pixel) const {
    const glm::dvec2 share =
        glm::clamp(glm::dvec2(pixel.x() - plot().left(), plot().bottom() - pixel.y()) /
                       glm::dvec2(plot().width(), plot().height()),
                   0.0, 1.0);
    return {glm::mix(axis_.x, axis_.y, share.x), share.y * share.y};
}

bool CurveEditor::showsColorPoints() const {
    return function_.color.points.size() <= 32;
}

std::optional<CurveEditor::Grip> CurveEditor::gripAt(QPointF pixel) const {
    std::optional<Grip> nearest;
    double reach = gripReach;
    const auto offer = [&](Grip grip, QPointF at) {
        if (const double away = QLineF(at, pixel).length(); away < reach) {
            reach = away;
            nearest = grip;
        }
    };
    for (std::size_t i = 0; i < function_.opacity.points.size(); ++i) {
        offer({Part::Opacity, i}, pixelOf(function_.opacity.points[i]));
    }
    for (std::size_t i = 0; showsColorPoints() && i < function_.color.points.size(); ++i) {
        offer({Part::Color, i}, {xOf(function_.color.points[i].at), strip().center().y()});
    }
    return nearest;
}

void CurveEditor::paintHistogram(QPainter& painter) const {
    const auto values = volume_->sortedSample();
    // A bin narrower than the step between stored integers would comb the histogram.
    const VoxelType type = (*volume_)->type;
    const double step =
        type == VoxelType::Float32 || type == VoxelType::Float64 ? 0 : std::abs((*volume_)->slope);
    const double wanted = (axis_.y - axis_.x) * 2 / plot().width();
    const double binWidth = step > 0 ? std::ceil(wanted / step) * step : wanted;
    const int bins = static_cast<int>((axis_.y - axis_.x) / binWidth) + 1;
    QPolygonF outline{plot().bottomLeft()};
    for (int bin = 0; bin < bins; ++bin) {
        const double low = axis_.x + (bin * binWidth);
        const auto count = std::ranges::lower_bound(values, low + binWidth) -
                           std::ranges::lower_bound(values, low);
        const double y =
            plot().bottom() - (plot().height() * std::log1p(count) / std::log(values.size() + 2));
        outline << QPointF(xOf(low), y)
                << QPointF(std::min(plot().right(), xOf(low + binWidth)), y);
    }
    painter.setPen(Qt::NoPen);
    painter.setBrush(palette().mid());
    painter.drawPolygon(outline << plot().bottomRight());
}

void CurveEditor::paintCurve(QPainter& painter) const {
    QLinearGradient colors(plot().topLeft(), plot().topRight());
    QPolygonF curve;
    for (int x = 0; x <= plot().width(); ++x) {
        const double value = glm::mix(axis_.x, axis_.y, x / plot().width());
        curve << pixelOf({value, function_.opacity(value)});
        colors.setColorAt(x / plot().width(),
                          toColor(glm::clamp(function_.color(value), 0.0, 1.0)));
    }
    painter.setBrush(colors);
    painter.drawRoundedRect(strip(), 3, 3);
    painter.setOpacity(0.4);
    painter.drawPolygon(QPolygonF(curve) << plot().bottomRight() << plot().bottomLeft());
    painter.setOpacity(1);
    painter.setPen(QPen(palette().text(), 1.5));
    painter.drawPolyline(curve);
    for (const auto& point : function_.opacity.points) {
        drawDot(painter, pixelOf(point), 4.5, Qt::white);
    }
    for (std::size_t i = 0; showsColorPoints() && i < function_.color.points.size(); ++i) {
        const auto& point = function_.color.points[i];
        drawDot(painter, {xOf(point.at), strip().center().y()}, 5,
                toColor(glm::clamp(point.value, 0.0, 1.0)));
    }
}

void CurveEditor::paintScale(QPainter& painter) const {
    const QRectF line(strip().bottomLeft() + QPointF(0, 2), QPointF(strip().right(), height()));
    painter.setPen(palette().placeholderText().color());
    painter.drawText(line, Qt::AlignLeft, shown(axis_.x, 3));
    painter.drawText(line, Qt::AlignRight, shown(axis_.y, 3));
    QString middle = shown((axis_.x + axis_.y) / 2, 3);
    if (held_ && held_->part == Part::Opacity) {
        const auto& point = function_.opacity.points[held_->point];
        middle = shown(point.at, 3) + ": " + shown(100 * point.value, 2) + " %";
        painter.setPen(markColor);
    }
    painter.drawText(line, Qt::AlignHCenter, middle);
}

void CurveEditor::paintEvent(QPaintEvent* /*event*/) {
    if (volume_) {
        QPainter painter(this);
        painter.fillRect(plot(), palette().base());
        painter.setRenderHint(QPainter::Antialiasing);
        paintHistogram(painter);
        paintCurve(painter);
        paintScale(painter);
    }
}

void CurveEditor::commit() {
    function_.path.clear();
    edited_(TransferFunction(function_));
}

void CurveEditor::mousePressEvent(QMouseEvent* event) {
    const std::optional<Grip> grip = gripAt(event->position());
    const Curve<double>::Point point = pointAt(event->position());
    lastValue_ = point.at;
    if (event->button() == Qt::RightButton && grip) {
        if (grip->part == Part::Opacity) {
            removePoint(function_.opacity, grip->point);
        } else {
            removePoint(function_.color, grip->point);
        }
        held_.reset();
        commit();
    } else if (event->button() != Qt::LeftButton) {
        return;
    } else if (event->modifiers().testFlag(Qt::ShiftModifier)) {
        held_ = {Part::Whole};
    } else if (grip) {
        held_ = grip;
    } else if (event->position().y() < strip().top()) {
        held_ = {Part::Opacity, insertPoint(function_.opacity, point)};
        commit();
    } else if (event->position().y() < strip().bottom() && showsColorPoints()) {
        held_ = {Part::Color, insertPoint(function_.color, {point.at, function_.color(point.at)})};
        commit();
    }
    update();
}

void CurveEditor::mouseMoveEvent(QMouseEvent* event) {
    if (!held_) {
        setCursor(gripAt(event->position()) ? Qt::SizeAllCursor : Qt::ArrowCursor);
        return;
    }
    const Curve<double>::Point point = pointAt(event->position());
    if (held_->part == Part::Opacity) {
        slidePoint(function_.opacity, held_->point, point.at);
        function_.opacity.points[held_->point].value = point.value;
    } else if (held_->part == Part::Color) {
        slidePoint(function_.color, held_->point, point.at);
    } else {
        shiftCurve(function_.opacity, point.at - lastValue_);
        shiftCurve(function_.color, point.at - lastValue_);
    }
    lastValue_ = point.at;
    commit();
}

void CurveEditor::mouseReleaseEvent(QMouseEvent* /*event*/) {
    held_.reset();
    fitAxis();
}

void CurveEditor::mouseDoubleClickEvent(QMouseEvent* event) {
    const std::optional<Grip> grip = gripAt(event->position());
    if (!grip || grip->part != Part::Color) {
        mousePressEvent(event);
        return;
    }
    const QColor color =
        QColorDialog::getColor(toColor(function_.color.points[grip->point].value), this);
    // A file that was loading may have replaced the function meanwhile.
    if (color.isValid() && grip->point < function_.color.points.size()) {
        function_.color.points[grip->point].value = {color.redF(), color.greenF(), color.blueF()};
        commit();
    }
}

} // namespace lamina::viewer
