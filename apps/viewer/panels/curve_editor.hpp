#pragma once

#include <lamina/volume_look.hpp>

#include <QWidget>

#include <functional>

namespace lamina::viewer {

/// A transfer function's opacity curve over a volume's histogram, with its colours below.
class CurveEditor : public QWidget {
public:
    explicit CurveEditor(std::function<void(const TransferFunction&)> edited);

    void setFunction(const Volume& volume, TransferFunction function);
    /// Where a point of the opacity curve is drawn.
    QPointF pixelOf(const Curve<double>::Point& point) const;

private:
    void paintEvent(QPaintEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;

    enum class Part { Opacity, Color, Whole };
    struct Grip {
        Part part = Part::Opacity;
        std::size_t point = 0;
    };

    QRectF plot() const;
    QRectF strip() const;
    double xOf(double value) const;
    Curve<double>::Point pointAt(QPointF pixel) const;
    bool showsColorPoints() const;
    std::optional<Grip> gripAt(QPointF pixel) const;
    void fitAxis();
    void paintHistogram(QPainter& painter) const;
    void paintCurve(QPainter& painter) const;
    void paintScale(QPainter& painter) const;
    void commit();

    std::function<void(const TransferFunction&)> edited_;
    std::optional<Volume> volume_;
    TransferFunction function_;
    /// The values at the left and right edge.
    glm::dvec2 axis_{0, 1};
    std::optional<Grip> held_;
    double lastValue_ = 0;
};

} // namespace lamina::viewer
