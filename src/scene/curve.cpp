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

} // namespace lamina
