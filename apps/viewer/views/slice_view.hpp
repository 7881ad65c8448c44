#pragma once

#include "worker.hpp"
#include "workspace.hpp"

#include <lamina/slice.hpp>

#include <QImage>
#include <QWidget>

namespace lamina::viewer {

/// One of the three linked slices through the crosshair.
class SliceView : public QWidget {
public:
    /// `axis` is the world axis across the slice. The worker must outlive the view's jobs, and be
    /// destroyed before the view.
    SliceView(Workspace& workspace, RenderWorker& worker, int axis);

    bool idle() const { return !drawing_; }
    /// Where the slice is now, in the widget's pixels.
    SliceFrame frame() const;

private:
    void paintEvent(QPaintEvent* event) override;
    void showEvent(QShowEvent* /*event*/) override { redraw(); }
    void resizeEvent(QResizeEvent* /*event*/) override { redraw(); }
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

    /// Null if no volume is shown.
    const Object* volume() const;
    glm::dvec3 crosshair() const;
    Classification look() const;
    glm::dvec2 greyWindow() const;
    /// The distance between two layers of voxels.
    double layerDistance() const;
    Scene shownScene() const;
    Slice slice() const;
    void redraw();
    void moveCrosshair(const glm::dvec3& to);
    void adjustWindow(QPointF drag);
    void tellValue(QPointF pixel) const;

    Workspace* workspace_;
    RenderWorker* worker_;
    int axis_;
    double zoom_ = 1;
    /// From the middle of the volume to the middle of the view.
    glm::dvec3 pan_{0};
    QPointF lastMouse_;
    /// The part of a wheel step that a touchpad has gone.
    int wheel_ = 0;
    QImage image_;
    bool drawing_ = false;
    bool stale_ = false;
};

} // namespace lamina::viewer
