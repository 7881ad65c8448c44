#include "render/scenes.hpp"
#include "support/folder.hpp"

#include <gmock/gmock.h>

namespace lamina::test {
namespace {

TransferFunction functionIn(const std::string& json) {
    return loadTransferFunction(Folder().write("function.json", json));
}

// The expected values are those of vtkPiecewiseFunction and vtkColorTransferFunction in VTK 9.6.

TEST(TransferJson, SlicerMidpointsAndSharpnessShapeTheCurveAsInVtk) {
    const TransferFunction function =
        functionIn("\xEF\xBB\xBF"
                   R"({"volumeProperties": [{"interpolationType": "nearest", "components": [{
        "shade": true, "lighting": {"ambient": 0.3}, "scalarOpacityUnitDistance": 2.5, "disableGradientOpacity": true,
        "gradientOpacity": {"points": [{"x": 0, "y": 0.5}]},
        "rgbTransferFunction": {"points": [{"x": 0, "color": [1, 0, 0]}, {"x": 200, "color": [0, 0, 1]}]},
        "scalarOpacity": {"points": [{"x": 0, "y": 0, "midpoint": 0.25, "sharpness": 0.4},
                                     {"x": 100, "y": 0.8, "midpoint": 0.7, "sharpness": 1}, {"x": 200, "y": 0.2}]}}]}]})");
    for (const auto& [value, opacity] :
         {std::pair{10, 0.0025}, {25, 0.4}, {40, 0.6984}, {80, 0.7997}, {140, 0.8}, {185, 0.2}}) {
        EXPECT_NEAR(function.opacity(value), opacity, 0.003) << value;
    }
    EXPECT_EQ(function.color(50), dvec3(0.75, 0, 0.25));
    EXPECT_EQ(function.shading, (VolumeShading{true, 0.3, 0.7, 0.2, 10}));
    EXPECT_EQ(function.unitDistance, 2.5);
    EXPECT_FALSE(function.interpolate);
    EXPECT_TRUE(function.gradientOpacity.points.empty());
}

TEST(TransferJson, ParaViewMapsInterpolateInTheirColourSpace) {
    const std::map<std::string, std::array<dvec3, 3>> expected{
        {"Diverging", {{{0.545, 0.689, 0.992}, {0.865, 0.865, 0.865}, {0.863, 0.377, 0.297}}}},
        {"Lab", {{{0.464, 0.255, 0.593}, {0.576, 0.204, 0.442}, {0.676, 0.096, 0.224}}}},
        {"Wrapped", {{{0.373, 0.175, 0.738}, {0.627, 0.122, 0.725}, {0.706, 0.045, 0.332}}}},
        {"RGB", {{{0.348, 0.23, 0.6}, {0.465, 0.16, 0.45}, {0.641, 0.055, 0.225}}}}};
    for (const auto& [space, colors] : expected) {
        const TransferFunction function =
            functionIn(R"([{"ColorSpace": ")" + space +
                       R"(", "RGBPoints": [10, 0.23, 0.3, 0.75, 30, 0.7, 0.02, 0.15],
                                                          "Points": [10, 0, 0.5, 0, 30, 0.4, 0.5, 0]}])");
        for (std::size_t i = 0; i < 3; ++i) {
            EXPECT_TRUE(
                near({function.color(std::array{15.0, 20.0, 27.5}.at(i)), 1}, {colors.at(i), 1}, 1))
                << space;
        }
        EXPECT_DOUBLE_EQ(function.opacity(20), 0.2);
    }
}

TEST(TransferJson, AMapOverAUnitRangeIsFittedToTheData) {
    const Volume volume = volumeOf({5, 5, 5}, dvec3(1), [](dvec3 p) { return 100 * p.x; });
    const TransferFunction function =
        transferFunction(volume, {functionIn(R"({"RGBPoints": [-1, 0, 0, 0, 1, 1, 1, 1]})")});
    EXPECT_DOUBLE_EQ(function.color(100).r, 0.75);
    EXPECT_DOUBLE_EQ(function.opacity(-100), 0.25);
}

TEST(TransferJson, FaultsNameTheirCause) {
    for (const auto& [json, cause] :
         {std::pair{"{}", "neither"},
          {R"([{"RGBPoints": [0, 1]}])", "points of four"},
          {R"({"RGBPoints": []})", "colour points"},
          {R"({"volumeProperties": [{"components": [{}]}]})", "scalarOpacity"},
          {R"({"RGBPoints": [0, )", "line 1"}}) {
        EXPECT_THAT([text = json] { functionIn(text); },
                    testing::ThrowsMessage<Error>(testing::HasSubstr(cause)));
    }
}

} // namespace
} // namespace lamina::test
