#pragma once

#include "opener.hpp"

namespace lamina::viewer {

/// What the window shows until it has a scene: ways to open one.
QWidget* makeWelcome(Opener& opener);

} // namespace lamina::viewer
