#include "views/cut_handles.hpp"

#include "convert.hpp"

#include <algorithm>

namespace lamina::viewer {
namespace {

/// The square that stands for a clip plane.
struct ClipSquare {
    ClipSquare(const glm::dvec4& plane, const Box& bounds)
        : normal(glm::normalize(glm::dvec3(plane))),
          center(bounds.center() + normal * (plane.w / glm::length(glm::dvec3(plane)) -
                                             glm::dot(normal, bounds.center()))),
          radius(0.3 * glm::length(bounds.size())) {}

    /// The end of the lever that tilts it, on the side that is cut away.
    glm::dvec3 lever() const { return center - normal * (0.6 * radius); }

    glm::dvec3 normal;
    glm::dvec3 center;
    double radius;
};

} // namespace

glm::dvec3 CutHandle::draggedBy(QPointF drag, const Lens& lens) const {
    const QPointF from = lens.pixelOf(position).value();
    const glm::dvec3 free = lens.worldAt(from + drag, position);
    if (!rail) {
        return free;
    }
    // The place on the rail that is nearest to the line of sight through the mouse.
    const double depth = glm::distance(lens.worldAt(from + QPointF(100, 0), position), position);
    const glm::dvec3 sight =
        glm::normalize(lens.worldAt(from + drag, position + lens.ahead() * depth) - free);
    const glm::dvec3 across = *rail - sight * glm::dot(*rail, sight);
    return position +
           *rail * glm::dot(free - position, across) / std::max(glm::dot(across, across), 0.02);
}

void moveSide(Box& box, int side, double to) {
    const int axis = side % 3;
    const double thinnest = 0.002 * glm::length(box.size());
    if (side < 3) {
        box.low[axis] = std::min(to, box.high[axis] - thinnest);
    } else {
        box.high[axis] = std::max(to, box.low[axis] + thinnest);
    }
}

std::vector<CutHandle> cutHandles(const Scene& scene, const Lens& lens) {
    std::vector<CutHandle> handles;
    for (int side = 0; side < 6 && scene.crop; ++side) {
        const int axis = side % 3;
        glm::dvec3 position = scene.crop->center();
        position[axis] = (side < 3 ? scene.crop->low : scene.crop->high)[axis];
        handles.push_back({"Crop", position, glm::dmat3(1)[axis], axisColors.at(axis),
                           [side](Scene& edited, const glm::dvec3& to) {
                               moveSide(edited.crop.value(), side, to[side % 3]);
                           }});
    }
    for (std::size_t i = 0; i < scene.clipPlanes.size(); ++i) {
        const ClipSquare square(scene.clipPlanes[i], roughBounds(scene));
        handles.push_back({"Move clip plane", square.center, square.normal, markColor,
                           [i, square](Scene& edited, const glm::dvec3& to) {
                               edited.clipPlanes.at(i) = {square.normal,
                                                          glm::dot(square.normal, to)};
                           }});
        handles.push_back({"Tilt clip plane", square.lever(), std::nullopt, Qt::white,
                           [i, square](Scene& edited, const glm::dvec3& to) {
                               if (to != square.center) {
                                   const glm::dvec3 normal = glm::normalize(square.center - to);
                                   edited.clipPlanes.at(i) = {normal,
                                                              glm::dot(normal, square.center)};
                               }
                           }});
    }
    std::erase_if(handles, [&](const CutHandle& handle) {
        const bool endOn = handle.rail && std::abs(lens.inView(*handle.rail).z) > 0.985;
        return endOn || !lens.pixelOf(handle.position);
    });
    return handles;
}

std::optional<CutHandle> cutHandleAt(const Scene& scene, const Lens& lens, QPointF pixel) {
    std::optional<CutHandle> nearest;
    double reach = 12;
    for (const CutHandle& handle : cutHandles(scene, lens)) {
        if (const double away = QLineF(*lens.pixelOf(handle.position), pixel).length();
            away < reach) {
            reach = away;
            nearest = handle;
        }
    }
    return nearest;
}

void drawCuts(QPainter& painter, const Scene& scene, const Lens& lens) {
    const auto line = [&](const glm::dvec3& from, const glm::dvec3& to, const QColor& color) {
        drawLine(painter, lens.pixelOf(from), lens.pixelOf(to), color);
    };
    for (int corner = 0; corner < 8 && scene.crop; ++corner) {
        for (const int bit : {1, 2, 4}) {
            if ((corner & bit) == 0) {
                line(scene.crop->corner(corner), scene.crop->corner(corner | bit),
                     QColor(255, 255, 255, 170));
            }
        }
    }
    for (const glm::dvec4& plane : scene.clipPlanes) {
        const ClipSquare square(plane, roughBounds(scene));
        const glm::dvec3 helper = glm::dmat3(1)[std::abs(square.normal.z) < 0.9 ? 2 : 0];
        const glm::dvec3 side = glm::normalize(glm::cross(square.normal, helper)) * square.radius;
        glm::dvec3 corner = side + glm::cross(square.normal, side);
        for (int edge = 0; edge < 4; ++edge) {
            const glm::dvec3 last = std::exchange(corner, glm::cross(square.normal, corner));
            line(square.center + last, square.center + corner, markColor);
        }
        line(square.center, square.lever(), markColor);
    }
    for (const CutHandle& handle : cutHandles(scene, lens)) {
        drawDot(painter, *lens.pixelOf(handle.position), 7, handle.color);
    }
}

} // namespace lamina::viewer
