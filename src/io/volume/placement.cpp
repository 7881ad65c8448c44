#include "io/volume/placement.hpp"

#include "base/text.hpp"

#include <lamina/error.hpp>

#include <glm/geometric.hpp>
#include <glm/matrix.hpp>

namespace lamina::io {
namespace {

glm::dmat3 axesOf(const std::string& orientation) {
    // Pairs of the letters for +x, -x, +y and so on, in LPS.
    constexpr std::string_view letters = "lrpasi";
    const std::string given = lowercase(orientation);
    glm::dmat3 axes(0);
    for (int axis = 0; axis < 3 && given.size() == 3; ++axis) {
        if (const auto at = letters.find(given[axis]); at != std::string_view::npos) {
            axes[axis][static_cast<int>(at / 2)] = at % 2 == 0 ? 1 : -1;
        }
    }
    if (glm::determinant(axes) == 0) {
        throw Error("the orientation " + excerpt(orientation) +
                    " needs one of L and R, one of P and A, and one of S and I");
    }
    return axes;
}

} // namespace

void overridePlacement(VolumeData& volume, const ReadOptions& options) {
    if (!options.spacing && !options.orientation) {
        return;
    }
    for (int axis = 0; axis < 3; ++axis) {
        const glm::dvec3 edge(volume.indexToWorld[axis]);
        const double length = glm::length(edge);
        const glm::dvec3 own = length > 0 ? edge / length : glm::dmat3(1)[axis];
        const glm::dvec3 direction = options.orientation ? axesOf(*options.orientation)[axis] : own;
        volume.indexToWorld[axis] = {
            direction * (options.spacing ? (*options.spacing)[axis] : length), 0};
    }
}

} // namespace lamina::io
