#pragma once

#include "opener.hpp"
#include "panels/form.hpp"
#include "views/scene_view.hpp"

// The parts of the sidebar, one to a file. The caller owns what they return.
namespace lamina::viewer {

QWidget* makeObjectList(Workspace& workspace);

Form* makeSurfacePanel(Workspace& workspace, Opener& opener, const SceneView& view);
Form* makeVolumePanel(Workspace& workspace, Opener& opener);
Form* makePlacePanel(Workspace& workspace);
Form* makeCutPanel(Workspace& workspace, const SceneView& view);
Form* makeMeasurePanel(Workspace& workspace);
Form* makeAlignPanel(Workspace& workspace);

/// The object list above the panels. Each tab is also a tool.
QWidget* makeSidebar(Workspace& workspace, Opener& opener, const SceneView& view);

} // namespace lamina::viewer
