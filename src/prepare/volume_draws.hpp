#pragma once

#include "prepare/plan.hpp"

namespace lamina::prepare {

/// The tables, cells and step length with which rays pass through the scene's `object`.
VolumeDraw makeVolumeDraw(const Scene& scene, std::size_t object, const Medium& medium,
                          Assets& assets);

/// Sets the technique and the stride that the plan's volumes share.
void chooseSampling(const Scene& scene, Plan& plan);

} // namespace lamina::prepare
