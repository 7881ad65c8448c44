#pragma once

#include "prepare/plan.hpp"

#include <stop_token>

namespace lamina::prepare {

/// Gives each image of the plan a mip chain that is fine enough for this view.
void loadTextures(const Plan& plan, const View& view, const std::stop_token& stop);

} // namespace lamina::prepare
