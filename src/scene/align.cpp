// Horn, "Closed-form solution of absolute orientation using unit quaternions", 1987.

#include <lamina/align.hpp>
#include <lamina/error.hpp>

#include <glm/gtc/quaternion.hpp>

#include <algorithm>
#include <cmath>

namespace lamina {
namespace {

/// Jacobi's method. Leaves the eigenvalues on the diagonal, and returns the vectors as columns.
glm::dmat4 diagonalize(glm::dmat4& symmetric) {
    constexpr int sweeps = 12;
    glm::dmat4 vectors(1);
    for (int sweep = 0; sweep < sweeps; ++sweep) {
        for (int p = 0; p < 3; ++p) {
            for (int q = p + 1; q < 4; ++q) {
                const double angle =
                    std::atan2(2 * symmetric[p][q], symmetric[p][p] - symmetric[q][q]) / 2;
                glm::dmat4 turn(1);
                turn[p][p] = turn[q][q] = std::cos(angle);
                turn[p][q] = std::sin(angle);
                turn[q][p] = -turn[p][q];
                symmetric = glm::transpose(turn) * symmetric * turn;
                vectors = vectors * turn;
            }
        }
    }
    return vectors;
}

/// `s[i][j]` sums the products of coordinate i of `from` and j of `to`, both about their means.
glm::dmat3 bestRotation(const glm::dmat3& s) {
    const double trace = s[0][0] + s[1][1] + s[2][2];
    glm::dmat4 form(s + glm::transpose(s) - glm::dmat3(trace));
    form[3] = {s[1][2] - s[2][1], s[2][0] - s[0][2], s[0][1] - s[1][0], trace};
    for (int i = 0; i < 3; ++i) {
        form[i][3] = form[3][i];
    }
    const glm::dmat4 vectors = diagonalize(form);
    const int best = std::ranges::max({0, 1, 2, 3}, {}, [&](int i) { return form[i][i]; });
    for (int other = 0; other < 4; ++other) {
        // With two equal answers, any turn about one line would fit as well.
        if (other != best && !(form[other][other] < form[best][best] * (1 - 1e-6))) {
            throw Error("the points lie on one line, so they do not settle the rotation");
        }
    }
    const glm::dvec4& q = vectors[best];
    return glm::mat3_cast(glm::dquat(q.w, q.x, q.y, q.z));
}

} // namespace

Alignment alignPoints(std::span<const PointPair> pairs, Scaling scaling) {
    if (pairs.size() < 3) {
        throw Error("an alignment needs at least three pairs of points");
    }
    const auto count = static_cast<double>(pairs.size());
    PointPair mean;
    for (const PointPair& pair : pairs) {
        mean = {mean.from + pair.from / count, mean.to + pair.to / count};
    }
    glm::dmat3 products(0);
    double spread = 0;
    for (const PointPair& pair : pairs) {
        const glm::dvec3 from = pair.from - mean.from;
        products += glm::outerProduct(pair.to - mean.to, from);
        spread += glm::dot(from, from);
    }
    const glm::dmat3 rotation = bestRotation(products);

    Alignment fit;
    if (scaling == Scaling::Fit) {
        const glm::dmat3 agreement = glm::transpose(rotation) * products;
        fit.scale = (agreement[0][0] + agreement[1][1] + agreement[2][2]) / spread;
    }
    fit.transform = glm::dmat4(rotation * fit.scale);
    fit.transform[3] = glm::dvec4(mean.to - rotation * mean.from * fit.scale, 1);
    double squares = 0;
    for (const PointPair& pair : pairs) {
        const glm::dvec3 moved(fit.transform * glm::dvec4(pair.from, 1));
        squares += std::pow(fit.distances.emplace_back(glm::distance(moved, pair.to)), 2);
    }
    fit.residual = std::sqrt(squares / count);
    return fit;
}

} // namespace lamina
