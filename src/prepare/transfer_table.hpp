#pragma once

#include <lamina/image.hpp>
#include <lamina/transfer_function.hpp>
#include <lamina/volume.hpp>

#include <vector>

namespace lamina::prepare {

/// A transfer function in the form that samples look up. See docs/rendering.md.
struct TransferTable {
    static constexpr int gradientBins = 256;

    /// `storedRange` spans the volume's finite stored values.
    TransferTable(const Volume& volume, glm::dvec2 storedRange, const TransferFunction& function,
                  double alphaThreshold);

    /// A stored value's bin is the whole number nearest to value * binScale + binOffset.
    float binScale = 1;
    float binOffset = 0;
    int bins = 0;

    /// Each bin's colour, and its opacity per unit distance.
    std::vector<Rgba> points;
    /// Entry i is the sum over the bins below i of extinction times (red, green, blue, 1).
    /// Differences of integers stay exact where those of floats would not.
    std::vector<glm::ivec4> sums;
    /// What 1 in `sums` is, as extinction for each millimetre.
    float extinctionUnit = 0;
    /// The optical depth of the smallest voxel edge at the most opaque value.
    double peakDepth = 0;
    /// Whether opacity rises and falls again, which can draw sheets far thinner than a voxel.
    bool hasBand = false;

    /// Empty if the function has none. A gradient's entry is its length times `gradientScale`.
    std::vector<float> gradientOpacity;
    float gradientScale = 0;

    float unitDistance;
    VolumeShading shading;
    bool interpolate;

    int binOf(float stored) const {
        const float bin = (stored * binScale) + binOffset + 0.5F;
        return static_cast<int>(std::min(std::max(0.0F, bin), static_cast<float>(bins - 1)));
    }
};

double smallestEdge(const Volume& volume);

} // namespace lamina::prepare
