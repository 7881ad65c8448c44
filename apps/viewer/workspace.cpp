#include "workspace.hpp"

#include <algorithm>

namespace lamina::viewer {

Workspace::Workspace(const RendererOptions& options) : engine(options) {
    // This listener is the first, so no other sees a mark on an object that is gone.
    document.changed.connect(&document, [this] {
        const std::size_t count = document.scene().objects.size();
        if (std::exchange(markedObjects_, count) != count) {
            marks = {};
            chooseSurfacesToAlign();
        }
    });
    document.closing.connect(&document, [this] {
        markedObjects_ = 0;
        marks = {};
        slices = {};
    });
    document.selectionChanged.connect(&document, [this] { chooseSurfacesToAlign(); });
}

void Workspace::setTool(Tool tool) {
    tool_ = tool;
    chooseSurfacesToAlign();
    modeChanged();
}

void Workspace::mark(std::size_t object, const glm::dvec3& position) {
    const Object& picked = document.scene().objects.at(object);
    std::vector<Anchor>& points = tool_ != Tool::Align ? marks.measured
                                  : isVolume(picked)   ? marks.onVolume
                                                       : marks.onSurface;
    points.push_back({object, glm::inverse(picked.transform) * glm::dvec4(position, 1)});
    marksChanged();
}

void Workspace::chooseSurfacesToAlign() {
    const Scene& scene = document.scene();
    const auto firstSurface = std::ranges::find_if_not(scene.objects, isVolume);
    if (tool_ != Tool::Align || firstSurface == scene.objects.end()) {
        return;
    }
    Selection chosen = marks.aligning;
    if (document.current<Surface>() != nullptr) {
        chosen = objectsOfFile(scene, document.selection().front());
    } else if (chosen.empty()) {
        chosen = objectsOfFile(scene, firstSurface - scene.objects.begin());
    }
    if (chosen != marks.aligning) {
        marks.aligning = chosen;
        marks.onSurface.clear();
        modeChanged();
        marksChanged();
    }
}

} // namespace lamina::viewer
