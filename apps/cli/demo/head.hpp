#pragma once

#include <glm/vec3.hpp>

// A made-up head, as rough signed distances in millimetres, negative inside. It faces -Y, with +Z
// up.
namespace lamina::cli::demo {

float skinDistance(glm::vec3 p);
float boneDistance(glm::vec3 p);
float teethDistance(glm::vec3 p);

/// Smooth noise from -1 to 1, with bumps about one unit wide.
float noise(glm::vec3 p);

} // namespace lamina::cli::demo
