#pragma once

#include "convert.hpp"
#include "views/cut_handles.hpp"
#include "views/frame_loop.hpp"

#include <QWidget>

namespace lamina::viewer {

/// The 3D view. It owns the camera.
class SceneView : public QWidget {
public:
    enum class Role {
        /// The whole scene or, while aligning, its volumes.
        Main,
        /// The surfaces that are being aligned, which may be anywhere and of any size.
        Aligning,
    };

    SceneView(Workspace& workspace, Role role);

    /// Fits `request` to the scene, now and at each resize until the user moves the camera.
    void frame(const Camera& request);
    /// Fitted. Nothing until the first fit is done.
    const std::optional<Camera>& camera() const { return camera_; }
    void setOrthographic(bool orthographic);
    glm::ivec2 resolution() const;
    /// The picture that is on the screen.
    const std::optional<Frame>& shownFrame() const { return frame_; }
    /// Whether that is final.
    bool idle() const { return loop_.idle(); }

    Signal cameraFitted;
    Signal frameShown;

private:
    void paintEvent(QPaintEvent* event) override;
    void resizeEvent(QResizeEvent* event) override;
    void mousePressEvent(QMouseEvent* event) override;
    void mouseMoveEvent(QMouseEvent* event) override;
    void mouseReleaseEvent(QMouseEvent* event) override;
    void mouseDoubleClickEvent(QMouseEvent* event) override;
    void wheelEvent(QWheelEvent* event) override;

    Scene shownScene() const;
    Lens lens() const { return {camera_.value(), toVector(size())}; }
    void redraw();
    void moveCamera(const Camera& camera);
    void moveLight(QPointF drag);
    void hover(QPointF pixel);
    void pick(QPointF pixel, const std::function<void(const std::optional<Hit>&)>& found);

    struct Drag {
        QPointF start;
        QPointF last;
        glm::dvec3 up;
        std::optional<CutHandle> handle = {};
        /// Until then it is a click.
        bool moved = false;
    };

    Workspace* workspace_;
    Role role_;
    std::optional<Camera> camera_;
    std::optional<Camera> framing_;
    /// Counts fits, so that one which was overtaken is dropped.
    int fits_ = 0;
    bool fitting_ = false;
    /// Counts changes of the scene, after which a pick no longer holds.
    int edits_ = 0;
    std::optional<Frame> frame_;
    bool frameIsNew_ = false;
    std::optional<Drag> drag_;
    std::optional<glm::dvec3> zoomAnchor_;
    FrameLoop loop_;
};

} // namespace lamina::viewer
