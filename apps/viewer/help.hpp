#pragma once

#include <QMenuBar>

namespace lamina::viewer {

/// A card over `views`, hidden at first, with what the mouse does and the keys of `menus`.
QWidget* makeHelpCard(QWidget& views, const QMenuBar& menus);

} // namespace lamina::viewer
