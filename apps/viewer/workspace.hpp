#pragma once

#include "document.hpp"

#include <lamina/renderer.hpp>

#include <set>

namespace lamina::viewer {

/// What a click or a drag in a view does, besides moving the camera.
enum class Tool { None, Cut, Measure, Align };

/// A picked point, which moves with its object.
struct Anchor {
    std::size_t object = 0;
    glm::dvec3 local{0};

    glm::dvec3 inWorld(const Scene& scene) const {
        return scene.objects[object].transform * glm::dvec4(local, 1);
    }
};

/// What is drawn over the views. None of it is saved or undone.
struct Marks {
    /// Each two make a measurement.
    std::vector<Anchor> measured;
    /// The surfaces to align, and the points of the pairs, matched by their order.
    Selection aligning;
    std::vector<Anchor> onSurface;
    std::vector<Anchor> onVolume;
};

/// What the three slice views share.
struct SliceState {
    /// By default the middle of the volume.
    std::optional<glm::dvec3> crosshair;
    /// The values from black to white. By default those that matter.
    std::optional<glm::dvec2> window;
};

/// All that the parts of one window share.
class Workspace {
public:
    explicit Workspace(const RendererOptions& options);

    Tool tool() const { return tool_; }
    void setTool(Tool tool);
    /// Whether a click picks a point.
    bool picks() const { return tool_ == Tool::Measure || tool_ == Tool::Align; }
    /// Gives a picked world point to the tool.
    void mark(std::size_t object, const glm::dvec3& position);

    const RendererOptions engine;
    Document document;
    Marks marks;
    SliceState slices;
    bool colorByTexture = false;
    /// Of saved pictures and scene files. If not set, the view's.
    std::optional<glm::ivec2> pictureSize;
    /// Every file that this window has read.
    std::set<std::filesystem::path> inputs;

    /// The tool, the surfaces to align or `colorByTexture` has changed.
    Signal modeChanged;
    Signal marksChanged;
    Signal slicesChanged;

    /// A passing remark, and a failure that stays until it is dismissed.
    std::function<void(const QString&)> say;
    std::function<void(const QString&)> complain;

private:
    void chooseSurfacesToAlign();

    Tool tool_ = Tool::None;
    std::size_t markedObjects_ = 0;
};

} // namespace lamina::viewer
