#pragma once

#include <glm/glm.hpp>

#include <span>
#include <vector>

// Brings two scans of one thing into one frame, from points that were picked on both.
namespace lamina {

/// The same place in two frames.
struct PointPair {
    glm::dvec3 from{0};
    glm::dvec3 to{0};
};

enum class Scaling {
    /// Both frames have the same unit.
    Keep,
    /// One factor for all axes is fitted too.
    Fit,
};

struct Alignment {
    /// Turns, scales and moves the `from` points onto the `to` points. It never mirrors.
    glm::dmat4 transform{1};
    double scale = 1;
    /// How far each pair stays apart, and the root mean square of that, in the unit of `to`.
    std::vector<double> distances = {};
    double residual = 0;
};

/// The least-squares fit. Throws Error for fewer than three pairs, or for points on one line.
Alignment alignPoints(std::span<const PointPair> pairs, Scaling scaling = Scaling::Fit);

} // namespace lamina
