#pragma once

#include <glm/glm.hpp>

#include <filesystem>
#include <vector>

namespace lamina {

/// A piecewise linear function that is constant beyond its ends.
template <class T> struct Curve {
    struct Point {
        double at = 0;
        T value{};
        bool operator==(const Point&) const = default;
    };
    /// In ascending order of `at`. Two points at one place make a step.
    std::vector<Point> points;

    /// The curve must have a point.
    T operator()(double at) const;
    bool operator==(const Curve&) const = default;
};

extern template struct Curve<double>;
extern template struct Curve<glm::dvec3>;

/// Two-sided Phong shading on the gradient, lit from the eye.
struct VolumeShading {
    bool enabled = true;
    double ambient = 0.2;
    double diffuse = 0.8;
    double specular = 0.2;
    double specularPower = 20;
    bool operator==(const VolumeShading&) const = default;
};

/// Maps a volume's real values to colour and opacity.
struct TransferFunction {
    /// sRGB-encoded, 0..1.
    Curve<glm::dvec3> color = {};
    /// The share of light that `unitDistance` of such material stops, 0..1.
    Curve<double> opacity = {};
    /// Multiplies opacity, as a function of the change in value across one mean voxel edge.
    /// Without points it is 1.
    Curve<double> gradientOpacity = {};
    /// In millimetres.
    double unitDistance = 1;
    VolumeShading shading = {};
    /// If false, a sample has the value of its nearest voxel, as labels need.
    bool interpolate = true;
    /// Whether the curves are stretched over the range of the volume that they are used on.
    bool fitsData = false;
    /// The file that it was read from, if any.
    std::filesystem::path path = {};

    bool operator==(const TransferFunction&) const = default;
};

/// The value at which the function first has half of its highest opacity.
double defaultIsoValue(const TransferFunction& function);

} // namespace lamina
