#include <lamina/transfer_function.hpp>

#include <glm/common.hpp>

#include <algorithm>

namespace lamina {

template <class T> T Curve<T>::operator()(double at) const {
    const auto above = std::ranges::upper_bound(points, at, {}, &Point::at);
    if (above == points.begin()) {
        return points.front().value;
    }
    const Point& below = *std::prev(above);
    if (above == points.end()) {
        return below.value;
    }
    return glm::mix(below.value, above->value, (at - below.at) / (above->at - below.at));
}

template struct Curve<double>;
template struct Curve<glm::dvec3>;

double defaultIsoValue(const TransferFunction& function) {
    const auto& points = function.opacity.points;
    const double half = std::ranges::max(points, {}, &Curve<double>::Point::value).value / 2;
    const auto above =
        std::ranges::find_if(points, [&](const auto& point) { return point.value >= half; });
    if (above == points.begin()) {
        return (points.front().at + points.back().at) / 2;
    }
    const auto& below = *std::prev(above);
    return glm::mix(below.at, above->at, (half - below.value) / (above->value - below.value));
}

} // namespace lamina
