#include "views/view_area.hpp"

#include <algorithm>

namespace lamina::viewer {

ViewArea::ViewArea(Workspace& workspace)
    : workspace_(&workspace), sliceWorker_(workspace.engine),
      main_(new SceneView(workspace, SceneView::Role::Main)), row_(new QHBoxLayout(this)) {
    row_->setContentsMargins({});
    row_->setSpacing(2);
    row_->addLayout(grid_, 1);
    grid_->addWidget(main_, 0, 1);
    constexpr std::array<std::pair<int, int>, 3> cells{{{1, 1}, {1, 0}, {0, 0}}};
    for (int axis = 0; axis < 3; ++axis) {
        slices_.at(axis) = new SliceView(workspace, sliceWorker_, axis);
        grid_->addWidget(slices_.at(axis), cells.at(axis).first, cells.at(axis).second);
    }
    setFocusProxy(main_);
    arrangeSlices();
    workspace.document.changed.connect(this, [this] {
        arrangeSlices();
        arrangeAligning();
    });
    workspace.modeChanged.connect(this, [this] { arrangeAligning(); });
}

SceneView& ViewArea::activeView() const {
    return surface_ && surface_->hasFocus() ? *surface_ : *main_;
}

void ViewArea::showSlices(bool wanted) {
    slicesWanted_ = wanted;
    arrangeSlices();
}

bool ViewArea::idle() const {
    return main_->idle() && (!surface_ || surface_->idle()) &&
           std::ranges::all_of(slices_, &SliceView::idle);
}

void ViewArea::arrangeSlices() {
    const bool four = slicesWanted_ && firstShownVolume(workspace_->document.scene());
    for (SliceView* slice : slices_) {
        slice->setVisible(four);
    }
    grid_->setRowStretch(0, 1);
    grid_->setRowStretch(1, four ? 1 : 0);
    grid_->setColumnStretch(0, four ? 1 : 0);
    grid_->setColumnStretch(1, 1);
    row_->setStretchFactor(grid_, four ? 2 : 1);
}

void ViewArea::arrangeAligning() {
    const bool active =
        workspace_->tool() == Tool::Align && firstShownVolume(workspace_->document.scene());
    const Selection aligning = active ? workspace_->marks.aligning : Selection();
    if (std::exchange(aligning_, aligning) == aligning) {
        return;
    }
    surface_.reset();
    if (!aligning.empty()) {
        surface_ = std::make_unique<SceneView>(*workspace_, SceneView::Role::Aligning);
        row_->insertWidget(0, surface_.get(), 1);
        surface_->frame({});
    }
    // The scene's frame may be mostly the void between a surface and its volume.
    main_->frame({});
}

} // namespace lamina::viewer
