#pragma once

#include <lamina/volume.hpp>

#include <optional>
#include <span>

namespace lamina {

/// What the spread of a volume's values says about its contents.
class Histogram {
public:
    explicit Histogram(const Volume& volume);

    /// The value below which this share of the voxels lies.
    double quantile(double share) const;
    /// The same among the voxels above `floor`.
    double quantileAbove(double floor, double share) const;
    double shareBetween(double low, double high) const;

    /// The value that parts the object from its surroundings.
    double foreground() const;
    /// Whether the object fills the volume.
    bool lacksSurroundings() const;

    /// What must be added to Hounsfield units to get the volume's values, if it is a CT that is
    /// stored in those units or 1024 above them.
    std::optional<double> hounsfieldOffset() const;

private:
    std::span<const float> above(double floor) const;

    std::span<const float> values_;
    Modality modality_;
};

/// Whether the values name regions rather than measure something.
bool holdsLabels(const Volume& volume);

} // namespace lamina
