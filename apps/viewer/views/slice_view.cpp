#include "views/slice_view.hpp"

#include "convert.hpp"
#include "views/overlays.hpp"

#include <QMouseEvent>

#include <algorithm>

namespace lamina::viewer {
namespace {

constexpr std::array planeNames{"Sagittal", "Coronal", "Axial"};

glm::dmat4 indexToWorld(const Object& object) {
    return object.transform * std::get<Medium>(object.content).volume->indexToWorld;
}

} // namespace

SliceView::SliceView(Workspace& workspace, RenderWorker& worker, int axis)
    : workspace_(&workspace), worker_(&worker), axis_(axis) {
    setAccessibleName(planeNames.at(axis));
    setAttribute(Qt::WA_OpaquePaintEvent);
    setFocusPolicy(Qt::StrongFocus);
    setMouseTracking(true);
    setCursor(Qt::CrossCursor);
    workspace.document.opened.connect(this, [this] {
        zoom_ = 1;
        pan_ = {};
        redraw();
    });
    workspace.document.changed.connect(this, [this] { redraw(); });
    workspace.slicesChanged.connect(this, [this] { redraw(); });
    workspace.marksChanged.connect(this, [this] { update(); });
    workspace.modeChanged.connect(this, [this] { update(); });
}

const Object* SliceView::volume() const {
    const Scene& scene = workspace_->document.scene();
    const auto index = firstShownVolume(scene);
    return index ? &scene.objects[*index] : nullptr;
}

glm::dvec3 SliceView::crosshair() const {
    const glm::ivec3 middle = std::get<Medium>(volume()->content).volume->size / 2;
    const Box bounds = volume()->bounds();
    return glm::clamp(
        workspace_->slices.crosshair.value_or(indexToWorld(*volume()) * glm::dvec4(middle, 1)),
        bounds.low, bounds.high);
}

Classification SliceView::look() const {
    // A function that suits the 3D view would hide most of a slice.
    const Classification& own = std::get<Medium>(volume()->content).classification;
    const auto& dragged = workspace_->slices.window;
    return {.window = dragged || !own.isAuto() ? dragged : own.window};
}

glm::dvec2 SliceView::greyWindow() const {
    const TransferFunction function =
        sliceFunction(std::get<Medium>(volume()->content).volume, look());
    return {function.color.points.front().at, function.color.points.back().at};
}

double SliceView::layerDistance() const {
    const glm::dvec3 rates = glm::abs(glm::inverse(glm::dmat3(indexToWorld(*volume())))[axis_]);
    return 1 / std::max({rates.x, rates.y, rates.z});
}

Scene SliceView::shownScene() const {
    const Scene& whole = workspace_->document.scene();
    Scene scene{.objects = whole.objects,
                .camera = {.zoom = zoom_},
                .resolution = toVector(size()),
                .background = glm::vec3(0),
                .antiAliasing = AntiAliasing::None};
    std::get<Medium>(scene.objects[firstShownVolume(scene).value()].content).classification =
        look();
    return scene;
}

Slice SliceView::slice() const {
    // A zoomed slice closes in on its point. This one puts the middle of the view at `pan_`.
    glm::dvec3 at = volume()->bounds().center() + (zoom_ > 1 ? pan_ / (1 - 1 / zoom_) : pan_);
    at[axis_] = crosshair()[axis_];
    return {.normal = glm::dmat3(1)[axis_], .at = at};
}

SliceFrame SliceView::frame() const {
    return sliceFrame(shownScene(), slice());
}

void SliceView::redraw() {
    stale_ = true;
    if (drawing_ || !isVisible() || volume() == nullptr || size().isEmpty()) {
        return;
    }
    stale_ = false;
    drawing_ = true;
    Scene scene = shownScene();
    scene.resolution = toVector(size() * devicePixelRatioF());
    const auto show = [this](const QImage& image) {
        image_ = image;
        drawing_ = false;
        update();
        if (stale_) {
            redraw();
        }
    };
    worker_->run(
        [scene, show, plane = slice()](Renderer& renderer) {
            return [show, image = toImage(renderSlice(renderer, scene, plane), false)] {
                show(image);
            };
        },
        [this, show](const QString& error) {
            workspace_->complain(error);
            show({});
        });
}

void SliceView::paintEvent(QPaintEvent* /*event*/) {
    QPainter painter(this);
    if (image_.isNull() || volume() == nullptr) {
        painter.fillRect(rect(), Qt::black);
        return;
    }
    painter.drawImage(rect(), image_);
    painter.setRenderHint(QPainter::Antialiasing);

    // Each line has the colour of the slice that it stands for. The gap leaves the point in sight.
    const SliceFrame plane = frame();
    const QPointF cross = toPoint(plane.pixelOf(crosshair()));
    for (const auto& [along, across] :
         {std::pair{QPointF(1, 0), plane.down}, {QPointF(0, 1), plane.right}}) {
        QColor color =
            axisColors.at(static_cast<std::size_t>(glm::dot(glm::abs(across), {0, 1, 2})));
        color.setAlpha(150);
        painter.setPen(color);
        for (const double side : {-1.0, 1.0}) {
            painter.drawLine(cross + along * side * 8, cross + along * side * 1e4);
        }
    }
    const double depth = crosshair()[axis_];
    drawMarks(painter, *workspace_, workspace_->marks.onVolume, [&](const glm::dvec3& world) {
        return std::abs(world[axis_] - depth) <= 0.51 * layerDistance()
                   ? std::optional(toPoint(plane.pixelOf(world)))
                   : std::nullopt;
    });
    drawLabel(painter, {6, 6}, QString("%1  %2 mm").arg(planeNames.at(axis_), shown(depth)),
              axisColors.at(axis_));
    const glm::dvec2 window = greyWindow();
    drawLabel(painter, QPointF(width(), 6), shown(window.x, 3) + " to " + shown(window.y, 3),
              Qt::lightGray);
}

void SliceView::moveCrosshair(const glm::dvec3& to) {
    workspace_->slices.crosshair = to;
    workspace_->slicesChanged();
}

void SliceView::adjustWindow(QPointF drag) {
    const glm::dvec2 window = greyWindow();
    const double span = window.y - window.x;
    const double level = ((window.x + window.y) / 2) + (drag.y() * span / 300);
    const double half = std::max(span / 2 * std::exp(drag.x() / 200), 1e-6 * std::abs(level));
    workspace_->slices.window = {level - half, level + half};
    workspace_->slicesChanged();
}

void SliceView::tellValue(QPointF pixel) const {
    const glm::dvec3 world = frame().worldAt(toVector(pixel));
    QString text = QString("%1, %2, %3 mm").arg(shown(world.x), shown(world.y), shown(world.z));
    for (const Object& object : workspace_->document.scene().objects) {
        if (object.visible && isVolume(object)) {
            const Volume& voxels = std::get<Medium>(object.content).volume;
            if (const auto value =
                    voxels.valueAt(glm::inverse(object.transform) * glm::dvec4(world, 1))) {
                text += "      " + shown(object.name) + ": " + shown(*value);
            }
        }
    }
    workspace_->say(text);
}

void SliceView::mousePressEvent(QMouseEvent* event) {
    lastMouse_ = event->position();
    if (volume() != nullptr && event->button() == Qt::LeftButton &&
        event->modifiers() == Qt::NoModifier && workspace_->picks()) {
        workspace_->mark(*firstShownVolume(workspace_->document.scene()),
                         frame().worldAt(toVector(event->position())));
    } else {
        mouseMoveEvent(event);
    }
}

void SliceView::mouseMoveEvent(QMouseEvent* event) {
    if (volume() == nullptr) {
        return;
    }
    const QPointF step = event->position() - std::exchange(lastMouse_, event->position());
    const bool left = event->buttons().testFlag(Qt::LeftButton);
    const SliceFrame plane = frame();
    if (event->buttons().testFlag(Qt::RightButton)) {
        adjustWindow(step);
    } else if (event->buttons().testFlag(Qt::MiddleButton) ||
               (left && event->modifiers().testFlag(Qt::ShiftModifier))) {
        if (zoom_ > 1) {
            pan_ -= (plane.right * step.x() + plane.down * step.y()) * plane.pixelSize;
            redraw();
        }
    } else if (left && (!workspace_->picks() || event->modifiers().testFlag(Qt::ControlModifier))) {
        moveCrosshair(plane.worldAt(toVector(event->position())));
    }
    tellValue(event->position());
}

void SliceView::wheelEvent(QWheelEvent* event) {
    if (volume() == nullptr) {
        return;
    }
    constexpr int notch = 120;
    if (event->modifiers().testFlag(Qt::ControlModifier)) {
        const SliceFrame plane = frame();
        const double zoom =
            std::clamp(zoom_ * std::pow(1.2, 1.0 * event->angleDelta().y() / notch), 1.0, 100.0);
        pan_ += (plane.worldAt(toVector(event->position())) - plane.center) * (1 - zoom_ / zoom);
        pan_ *= zoom > 1 ? 1 : 0;
        zoom_ = zoom;
        redraw();
    } else {
        const auto [layers, rest] = std::div(wheel_ + event->angleDelta().y(), notch);
        wheel_ = rest;
        moveCrosshair(crosshair() + glm::dmat3(layers * layerDistance())[axis_]);
    }
    tellValue(event->position());
}

} // namespace lamina::viewer
