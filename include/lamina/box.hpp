#pragma once

#include <glm/glm.hpp>

#include <limits>

namespace lamina {

/// An axis-aligned box. The default one is empty.
struct Box {
    glm::dvec3 low{std::numeric_limits<double>::infinity()};
    glm::dvec3 high{-std::numeric_limits<double>::infinity()};

    bool empty() const { return !(low.x <= high.x && low.y <= high.y && low.z <= high.z); }
    glm::dvec3 center() const { return 0.5 * (low + high); }
    glm::dvec3 size() const { return high - low; }

    /// Bits 0, 1 and 2 of `index` choose the high side of x, y and z.
    glm::dvec3 corner(int index) const {
        return {(index & 1) != 0 ? high.x : low.x, (index & 2) != 0 ? high.y : low.y,
                (index & 4) != 0 ? high.z : low.z};
    }
    void include(const glm::dvec3& point) {
        low = glm::min(low, point);
        high = glm::max(high, point);
    }
    void include(const Box& other) {
        low = glm::min(low, other.low);
        high = glm::max(high, other.high);
    }
    /// The box around this one after an affine transform.
    Box transformed(const glm::dmat4& matrix) const {
        Box result;
        for (int i = 0; i < 8 && !empty(); ++i) {
            result.include(glm::dvec3(matrix * glm::dvec4(corner(i), 1)));
        }
        return result;
    }
};

} // namespace lamina
