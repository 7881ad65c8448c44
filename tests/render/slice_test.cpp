#include "render/engines.hpp"
#include "render/scenes.hpp"

namespace lamina::test {
namespace {

LAMINA_ENGINE_SUITE(Slices);

/// From -1 to 1 on each axis, with the value 0.1 x + 0.2 y + 0.4 z.
Scene rampScene() {
    const Volume volume = volumeOf({9, 5, 17}, {0.25, 0.5, 0.125},
                                   [](dvec3 p) { return glm::dot(p, {0.1, 0.2, 0.4}); });
    return flatScene({{Medium{volume, {.window = dvec2(-1, 1)}}}});
}

dvec4 windowed(double value) {
    return {dvec3((value + 1) / 2), 1};
}

TEST_P(Slices, PlanesAreSeenAsRadiologistsSeeThem) {
    const auto draw = [&](dvec3 normal) {
        return renderSlice(renderer, rampScene(), {normal, dvec3(0.5, -0.5, 0.25), 0, false});
    };
    // The patient's left and front, or left and head, or back and head, are right and up.
    EXPECT_TRUE(matches(draw(axialPlane),
                        [](dvec2 p) { return windowed((0.1 * p.x) - (0.2 * p.y) + 0.1); }));
    EXPECT_TRUE(matches(draw(-coronalPlane),
                        [](dvec2 p) { return windowed((0.1 * p.x) - 0.1 + (0.4 * p.y)); }));
    EXPECT_TRUE(matches(draw(sagittalPlane),
                        [](dvec2 p) { return windowed(0.05 + (0.2 * p.x) + (0.4 * p.y)); }));
}

TEST_P(Slices, AnObliquePlaneShowsTheValuesWhereItsFrameSaysTheyAre) {
    const Scene scene = rampScene();
    const Slice slice{{1, 2, 3}, dvec3(0.1), 0, false};
    const SliceFrame frame = sliceFrame(scene, slice);
    EXPECT_TRUE(matches(renderSlice(renderer, scene, slice), [&](dvec2 p) -> std::optional<dvec4> {
        const dvec3 world = frame.worldAt(dvec2(p.x + 1, 1 - p.y) * 16.0);
        EXPECT_NEAR(glm::dot(world - *slice.at, slice.normal), 0, 1e-9);
        return glm::length(world) < 0.8 ? std::optional(windowed(glm::dot(world, {0.1, 0.2, 0.4})))
                                        : std::nullopt;
    }));
}

TEST_P(Slices, SlabsShowTheirMeanOrTheirExtremes) {
    Scene scene = rampScene();
    for (const auto& [mode, z] : {std::pair{VolumeMode::Composite, 0.25},
                                  {VolumeMode::Mip, 0.75},
                                  {VolumeMode::Minip, -0.25}}) {
        mediumOf(scene).mode = mode;
        EXPECT_TRUE(matches(
            renderSlice(renderer, scene, {axialPlane, dvec3(0.25), 1, false}),
            [depth = z](dvec2 p) { return windowed((0.1 * p.x) - (0.2 * p.y) + (0.4 * depth)); }));
    }
}

TEST_P(Slices, ASecondVolumeIsFusedAndASurfaceOutlined) {
    Scene scene = rampScene();
    scene.resolution = {100, 100};
    scene.objects.push_back({Medium{volumeOf({2, 2, 2}, dvec3(0.4), [](dvec3) { return 1; }),
                                    {uniformFunction({1, 0, 0}, 1)}}});
    scene.objects.push_back(plain(sphere(30), glm::vec4(1)));
    const Picture picture = renderSlice(renderer, scene, {coronalPlane, dvec3(0), 0, false});
    EXPECT_TRUE(near(centerOf(picture), {0.925, 0.075, 0.075, 1}));
    EXPECT_TRUE(matches(
        renderSlice(renderer, scene, {coronalPlane, dvec3(0.6), 0, false}),
        [](dvec2 p) -> std::optional<dvec4> {
            const double away = std::abs(glm::length(p) - 0.8);
            if (away < 0.003) {
                return dvec4(70, 230, 120, 255) / 255.0;
            }
            return away > 0.04 ? std::optional(windowed((0.1 * p.x) + 0.12 + (0.4 * p.y)))
                               : std::nullopt;
        },
        8));
}

TEST(SliceAnnotations, TheScaleBarHasARoundTrueLength) {
    Scene scene = flatScene({{Medium{volumeOf({2, 2, 2}, dvec3(100), [](dvec3) { return 0; }),
                                     {.window = dvec2(0, 1)}}}},
                            400);
    Renderer renderer;
    const Picture picture = renderSlice(renderer, scene, {});
    int longest = 0;
    for (int y = 350; y < 400; ++y) {
        const auto row = picture.pixels.subspan((400U * static_cast<std::size_t>(y)) + 250, 150);
        longest = std::max(longest, static_cast<int>(std::ranges::count_if(
                                        row, [](Rgba pixel) { return pixel.r > 100; })));
    }
    EXPECT_NEAR(longest, 80, 2) << "20 of the 100 millimetres";

    scene.resolution = {1200, 400};
    const Picture three = renderThreeSlices(renderer, scene, {});
    for (int y = 0; y < 400; ++y) {
        ASSERT_TRUE(
            std::ranges::equal(three.pixels.subspan(1200U * static_cast<std::size_t>(y), 400),
                               picture.pixels.subspan(400U * static_cast<std::size_t>(y), 400)));
    }
}

} // namespace
} // namespace lamina::test
