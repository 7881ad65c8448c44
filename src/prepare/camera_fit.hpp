#pragma once

#include "prepare/plan.hpp"

namespace lamina::prepare {

/// The scene's camera with every field set, and azimuth, elevation and zoom applied.
/// Throws Error if its settings give no view.
Camera fitCamera(const Scene& scene, const Plan& plan);

} // namespace lamina::prepare
