#pragma once

#include "prepare/plan.hpp"

#include <lamina/renderer.hpp>

namespace lamina::render {

/// Follows one ray in double precision, so that both back ends pick alike.
std::optional<Hit> pick(const prepare::Plan& plan, const prepare::View& view, glm::dvec2 pixel);

} // namespace lamina::render
