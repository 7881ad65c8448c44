#include "views/scene_view.hpp"

#include "views/atlas_colors.hpp"

#include <QLoggingCategory>
#include <QMouseEvent>

#include <algorithm>

namespace lamina::viewer {
namespace {

/// QT_LOGGING_RULES=lamina.frames.debug=true prints a line for each new picture on the screen.
Q_LOGGING_CATEGORY(frameLog, "lamina.frames", QtInfoMsg)

/// Uncut, solid and upright, as they would be if they were opened alone.
Scene surfacesAlone(const Scene& scene, const Selection& chosen) {
    Scene alone{.objects = scene.objects, .light = scene.light, .background = scene.background};
    Scene own;
    for (Object& object : alone.objects) {
        object.visible = false;
    }
    for (const std::size_t index : chosen) {
        Object& object = alone.objects[index];
        object.visible = true;
        std::get<Surface>(object.content).opacity = 1;
        own.objects.push_back({.content = object.content, .up = object.up});
    }
    if (!chosen.empty()) {
        const Object& first = scene.objects[chosen.front()];
        alone.up =
            glm::normalize(glm::dmat3(first.transform * glm::inverse(first.provenance.transform)) *
                           own.upDirection());
    }
    return alone;
}

} // namespace

SceneView::SceneView(Workspace& workspace, Role role)
    : workspace_(&workspace), role_(role),
      loop_(
          workspace.engine,
          [this] { return camera_ && isVisible() ? std::optional(shownScene()) : std::nullopt; },
          [this](const Frame& frame) {
              frame_ = frame;
              frameIsNew_ = true;
              update();
              frameShown();
          },
          [this](const QString& error) {
              // The last picture is of a scene that is no more.
              frame_.reset();
              fitting_ = false;
              update();
              workspace_->complain(error);
          }) {
    setAccessibleName(role == Role::Main ? "3D view" : "Surface to align");
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setMinimumSize(160, 120);
    workspace.document.changed.connect(this, [this] {
        ++edits_;
        redraw();
    });
    workspace.document.opened.connect(this, [this] {
        loop_.abandon();
        camera_.reset();
        drag_.reset();
        frame(role_ == Role::Main ? workspace_->document.scene().camera : Camera());
    });
    workspace.modeChanged.connect(this, [this] {
        hover({});
        redraw();
    });
    workspace.marksChanged.connect(this, [this] { update(); });
}

glm::ivec2 SceneView::resolution() const {
    return toVector(size() * devicePixelRatioF());
}

Scene SceneView::shownScene() const {
    Scene scene = workspace_->document.scene();
    if (role_ == Role::Aligning) {
        scene = surfacesAlone(scene, workspace_->marks.aligning);
    } else if (workspace_->tool() == Tool::Align && firstShownVolume(scene)) {
        for (Object& object : scene.objects) {
            object.visible = object.visible && isVolume(object);
        }
    }
    scene.camera = camera_.value_or(Camera());
    scene.resolution = resolution();
    return workspace_->colorByTexture ? coloredByTexture(std::move(scene)) : scene;
}

void SceneView::frame(const Camera& request) {
    framing_ = request;
    fitting_ = true;
    Scene scene = shownScene();
    scene.camera = request;
    loop_.interject([this, scene, fit = ++fits_](Renderer& renderer) {
        return [this, fit, camera = renderer.fittedCamera(scene)] {
            if (fit == fits_) {
                camera_ = camera;
                fitting_ = false;
                zoomAnchor_.reset();
                loop_.invalidate();
                cameraFitted();
            }
        };
    });
}

void SceneView::redraw() {
    // A fit that failed may succeed now. One that is under way draws when it is done.
    if (!camera_ && framing_ && !fitting_) {
        frame(*framing_);
    } else if (!fitting_) {
        loop_.invalidate();
    }
    update();
}

void SceneView::moveCamera(const Camera& camera) {
    camera_ = camera;
    framing_.reset();
    fitting_ = false;
    ++fits_;
    loop_.invalidate();
}

void SceneView::setOrthographic(bool orthographic) {
    if (framing_) {
        framing_->orthographic = orthographic;
        frame(*framing_);
    } else if (camera_) {
        camera_->orthographic = orthographic;
        redraw();
    }
}

void SceneView::pick(QPointF pixel, const std::function<void(const std::optional<Hit>&)>& found) {
    const glm::dvec2 at = toVector(pixel * devicePixelRatioF());
    loop_.interject([this, scene = shownScene(), at, found, edits = edits_](Renderer& renderer) {
        return [this, found, edits, hit = renderer.pick(scene, at)] {
            if (edits == edits_ && camera_) {
                found(hit);
            }
        };
    });
}

void SceneView::paintEvent(QPaintEvent* /*event*/) {
    const Scene& scene = workspace_->document.scene();
    QPainter painter(this);
    if (!frame_ || frame_->image.hasAlphaChannel()) {
        painter.fillRect(rect(), toColor(scene.background));
    }
    if (!frame_) {
        return;
    }
    painter.setRenderHint(QPainter::SmoothPixmapTransform);
    painter.drawImage(rect(), frame_->image);
    if (std::exchange(frameIsNew_, false)) {
        qCDebug(frameLog, "%s %d %d",
                frame_->last                    ? "final"
                : frame_->stage == Stage::Draft ? "draft"
                                                : "full",
                frame_->image.width(), frame_->image.height());
    }

    // Through the picture's own camera, so that nothing runs ahead of it.
    const Lens seen(frame_->camera, toVector(size()));
    const Marks& marks = workspace_->marks;
    painter.setRenderHint(QPainter::Antialiasing);
    if (workspace_->tool() == Tool::Cut) {
        drawCuts(painter, scene, seen);
    }
    drawMarks(painter, *workspace_, role_ == Role::Main ? marks.onVolume : marks.onSurface,
              [&](const glm::dvec3& world) { return seen.pixelOf(world); });
    if (workspace_->colorByTexture) {
        drawAtlasLegend(painter, scene);
    }
    drawOrientation(painter, seen, role_ == Role::Main && firstShownVolume(scene));
}

void SceneView::resizeEvent(QResizeEvent* /*event*/) {
    if (framing_) {
        frame(*framing_);
    } else {
        redraw();
    }
}

void SceneView::mousePressEvent(QMouseEvent* event) {
    if (!camera_) {
        return;
    }
    drag_ = {event->position(), event->position(), shownScene().upDirection()};
    if (workspace_->tool() == Tool::Cut && event->button() == Qt::LeftButton) {
        drag_->handle = cutHandleAt(workspace_->document.scene(), lens(), event->position());
    }
}

void SceneView::mouseMoveEvent(QMouseEvent* event) {
    zoomAnchor_.reset();
    if (!drag_ || event->buttons() == Qt::NoButton) {
        hover(event->position());
        return;
    }
    const QPointF whole = event->position() - drag_->start;
    drag_->moved = drag_->moved || whole.manhattanLength() > 3;
    if (!drag_->moved) {
        return;
    }
    const QPointF step = event->position() - std::exchange(drag_->last, event->position());
    if (const auto& handle = drag_->handle) {
        if (lens().pixelOf(handle->position)) {
            workspace_->document.edit(handle->name, [&](Scene& scene) {
                handle->move(scene, handle->draggedBy(whole, lens()));
            });
        }
    } else if (event->buttons().testFlag(Qt::RightButton)) {
        moveLight(step);
    } else if (event->buttons().testFlag(Qt::MiddleButton) ||
               event->modifiers().testFlag(Qt::ShiftModifier)) {
        moveCamera(lens().panned(step));
    } else {
        moveCamera(lens().turned(step, drag_->up));
    }
}

void SceneView::moveLight(QPointF drag) {
    if (workspace_->document.scene().light) {
        workspace_->document.edit("Move light", [&](Scene& scene) {
            const glm::dvec2 turn = glm::dvec2(drag.x(), -drag.y()) * (180.0 / height());
            scene.light = glm::clamp(*scene.light + turn, -90.0, 90.0);
        });
    }
}

void SceneView::hover(QPointF pixel) {
    const bool overHandle = workspace_->tool() == Tool::Cut && camera_ &&
                            cutHandleAt(workspace_->document.scene(), lens(), pixel);
    setCursor(overHandle            ? Qt::SizeAllCursor
              : workspace_->picks() ? Qt::CrossCursor
                                    : Qt::ArrowCursor);
}

void SceneView::mouseReleaseEvent(QMouseEvent* event) {
    const bool clicked = drag_ && !drag_->moved && event->button() == Qt::LeftButton;
    drag_.reset();
    if (clicked && workspace_->picks()) {
        pick(event->position(), [this](const std::optional<Hit>& hit) {
            if (hit) {
                workspace_->mark(hit->object, hit->position);
            } else {
                workspace_->say("There is nothing to pick there.");
            }
        });
    }
}

void SceneView::mouseDoubleClickEvent(QMouseEvent* event) {
    if (workspace_->picks() || event->button() != Qt::LeftButton) {
        mousePressEvent(event);
    } else if (camera_) {
        pick(event->position(), [this](const std::optional<Hit>& hit) {
            if (hit) {
                moveCamera(lens().centredOn(hit->position));
            }
        });
    }
}

void SceneView::wheelEvent(QWheelEvent* event) {
    if (!camera_) {
        return;
    }
    // Closing in on what is under the cursor never passes through it. Until that is known, the
    // focal plane stands in.
    if (!zoomAnchor_) {
        zoomAnchor_ = lens().worldAt(event->position(), *camera_->focalPoint);
        pick(event->position(), [this](const std::optional<Hit>& hit) {
            if (hit && zoomAnchor_ && lens().pixelOf(hit->position)) {
                zoomAnchor_ = hit->position;
            }
        });
    }
    moveCamera(lens().zoomed(std::pow(1.2, event->angleDelta().y() / 120.0),
                             lens().worldAt(event->position(), *zoomAnchor_)));
}

} // namespace lamina::viewer
