#pragma once

#include "views/scene_view.hpp"
#include "views/slice_view.hpp"

#include <QGridLayout>

namespace lamina::viewer {

/// Lays out the 3D view, the slices, and the second 3D view that aligning needs.
class ViewArea : public QWidget {
public:
    explicit ViewArea(Workspace& workspace);

    SceneView& mainView() const { return *main_; }
    /// The 3D view that the camera keys are for.
    SceneView& activeView() const;
    /// They are shown as long as a volume is.
    void showSlices(bool wanted);
    bool showsSlices() const { return !slices_[0]->isHidden(); }
    /// Whether all pictures are final.
    bool idle() const;

private:
    void arrangeSlices();
    void arrangeAligning();

    Workspace* workspace_;
    RenderWorker sliceWorker_;
    SceneView* main_;
    std::array<SliceView*, 3> slices_{};
    /// Exists only while aligning, because it has a renderer of its own.
    std::unique_ptr<SceneView> surface_;
    Selection aligning_;
    QHBoxLayout* row_;
    QGridLayout* grid_ = new QGridLayout;
    bool slicesWanted_ = false;
};

} // namespace lamina::viewer
