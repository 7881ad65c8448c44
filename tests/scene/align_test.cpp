#include <lamina/align.hpp>
#include <lamina/error.hpp>

#include <glm/gtc/matrix_transform.hpp>
#include <gtest/gtest.h>

namespace lamina {
namespace {

std::vector<PointPair> pairsUnder(const glm::dmat4& transform,
                                  const std::vector<glm::dvec3>& points) {
    std::vector<PointPair> pairs(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
        pairs[i] = {points[i], transform * glm::dvec4(points[i], 1)};
    }
    return pairs;
}

TEST(Align, RecoversTurnScaleAndShiftFromThreePairs) {
    for (const double degrees : {0.0, 37.0, 90.0, 180.0, 251.0}) {
        const glm::dmat4 moved = glm::translate(glm::dmat4(1), {5e5, -40, 7});
        const glm::dmat4 truth =
            glm::scale(glm::rotate(moved, glm::radians(degrees), {1, -2, 3}), glm::dvec3(1000));
        const Alignment fit = alignPoints(pairsUnder(truth, {{0, 0, 1}, {1, 0, 0}, {0.2, 2, 0}}));
        for (int column = 0; column < 4; ++column) {
            EXPECT_LT(glm::distance(fit.transform[column], truth[column]), 1e-6) << degrees;
        }
        EXPECT_NEAR(fit.scale, 1000, 1e-6);
        EXPECT_LT(fit.residual, 1e-6);
    }
}

TEST(Align, ReportsWhatIsLeftWhenTheScaleIsKept) {
    const Alignment fit = alignPoints(pairsUnder(glm::scale(glm::dmat4(1), glm::dvec3(3)),
                                                 {{1, 0, 0}, {-1, 0, 0}, {0, 2, 0}, {0, -2, 0}}),
                                      Scaling::Keep);
    EXPECT_EQ(fit.scale, 1);
    EXPECT_NEAR(fit.distances.at(0), 2, 1e-9);
    EXPECT_NEAR(fit.distances.at(3), 4, 1e-9);
    EXPECT_NEAR(fit.residual, std::sqrt(10), 1e-9);
}

TEST(Align, NeverMirrors) {
    const Alignment fit = alignPoints(pairsUnder(glm::scale(glm::dmat4(1), {-1, 1, 1}),
                                                 {{0, 0, 0}, {1, 0, 0}, {0, 2, 0}, {0, 0, 3}}));
    EXPECT_GT(glm::determinant(fit.transform), 0);
    EXPECT_GT(fit.residual, 0.1);
}

TEST(Align, RefusesPointsThatSettleNothing) {
    const glm::dmat4 same(1);
    EXPECT_THROW(alignPoints(pairsUnder(same, {{0, 0, 0}, {1, 0, 0}})), Error);
    EXPECT_THROW(alignPoints(pairsUnder(same, {{0, 0, 0}, {1, 1, 1}, {3, 3, 3}})), Error);
    EXPECT_THROW(alignPoints(pairsUnder(same, {{1, 2, 3}, {1, 2, 3}, {1, 2, 3}})), Error);
}

} // namespace
} // namespace lamina
