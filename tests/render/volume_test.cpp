#include "render/volume_test.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <numbers>

namespace lamina::test {
namespace {

INSTANTIATE_TEST_SUITE_P(On, Volumes, testing::ValuesIn(engines()),
                         testing::PrintToStringParamName());

/// Opaque from 0.4 to 0.6 only, in a colour that grows with the value.
TransferFunction bandFunction() {
    return {.color = {{{0, dvec3(0)}, {1, dvec3(1)}}},
            .opacity = {{{0.4, 0}, {0.4, 0.5}, {0.6, 0.5}, {0.6, 0}}},
            .shading = {.enabled = false}};
}

TEST_P(Volumes, AUniformSlabHasItsClosedFormFromAnySideAtAnySampling) {
    // 12 x 6 x 8 millimetres, in sizes that are no multiples of four.
    for (const glm::ivec3 size : {glm::ivec3(13, 7, 9), glm::ivec3(31, 3, 6)}) {
        Scene scene = mediumScene(volumeOf(size, dvec3(12, 6, 8) / dvec3(size - 1), one),
                                  uniformFunction({1, 0.5, 0.25}, 0.1));
        for (const auto& [degrees, length] :
             {std::pair{0.0, 8.0}, {30.0, 8 / std::sqrt(0.75)}, {90.0, 12.0}, {180.0, 8.0}}) {
            for (const std::optional<double> samples : {std::optional<double>(), {0.3}, {5.0}}) {
                SCOPED_TRACE(degrees);
                scene.camera.azimuth = degrees;
                scene.camera.orthographic = !scene.camera.orthographic;
                scene.samples = samples;
                expectCenter(scene, {dvec3(1, 0.5, 0.25) * alphaOver(0.1, length), 1});
            }
        }
    }
}

TEST_P(Volumes, NothingGlowsOutsideAndProportionsAreTrue) {
    Scene scene = mediumScene(volumeOf({5, 3, 11}, {0.25, 0.75, 0.1}, one),
                              uniformFunction(dvec3(1), 0.5), 32);
    scene.transparent = true;
    withEachTechnique(scene, [](const Picture& picture) {
        EXPECT_TRUE(matches(picture, [](dvec2 p) {
            return std::abs(p.x) < 0.5 && std::abs(p.y) < 0.75 ? dvec4(1, 1, 1, 0.5) : dvec4(0);
        }));
    });
}

TEST_P(Volumes, TheBackIsSeenFromBehind) {
    const TransferFunction redThenGreen{.color = {{{0, {1, 0, 0}}, {0, {0, 1, 0}}}},
                                        .opacity = {{{-1, 0.9}, {1, 0.9}}},
                                        .shading = {.enabled = false}};
    Scene scene = mediumScene(
        volumeOf({9, 9, 9}, dvec3(1), [](dvec3 p) { return p.z + (0.01 * p.x); }), redThenGreen);
    expectCenter(scene, {0, 1, 0, 1}, 3);
    scene.camera.azimuth = 180;
    expectCenter(scene, {1, 0, 0, 1}, 3);
}

TEST_P(Volumes, ACameraInsideSeesWhatLiesAheadOfIt) {
    Scene scene =
        mediumScene(volumeOf({21, 21, 21}, dvec3(1), one), uniformFunction(dvec3(1), 0.08), 33);
    scene.camera = {.position = dvec3(2, 0, 3),
                    .focalPoint = dvec3(2, 0, 0),
                    .viewUp = dvec3(0, 1, 0),
                    .viewAngle = 120};
    withEachTechnique(scene, [](const Picture& picture) {
        EXPECT_TRUE(matches(picture, [](dvec2 p) {
            const dvec3 direction = glm::normalize(dvec3(p * std::sqrt(3.0), -1));
            const dvec3 room = (10.0 - glm::sign(direction) * dvec3(2, 0, 3)) /
                               glm::max(glm::abs(direction), 1e-9);
            return grey(alphaOver(0.08, std::min({room.x, room.y, room.z})));
        }));
    });
}

TEST_P(Volumes, CutsAndWallsEndTheRay) {
    Scene scene = mediumScene(volumeOf({9, 9, 9}, dvec3(1), one), uniformFunction({1, 0, 0}, 0.2));
    scene.clipPlanes = {{0, 0, -2, -5.4}};
    expectCenter(scene, {alphaOver(0.2, 6.7), 0, 0, 1});
    scene.crop = Box{{-9, -9, -1.1}, {9, 9, 9}};
    expectCenter(scene, {alphaOver(0.2, 3.8), 0, 0, 1});
    scene.objects.push_back(plain(quad({-1, -1, 0.37}), {0, 0, 1, 1}));
    expectCenter(scene, {alphaOver(0.2, 2.33), 0, 1 - alphaOver(0.2, 2.33), 1});
}

TEST_P(Volumes, TranslucentSurfacesTakeTheirPlaceBeforeWithinAndBehind) {
    Scene scene = mediumScene(volumeOf({9, 9, 9}, dvec3(1), one), uniformFunction({1, 0, 0}, 0.15));
    for (const double z : {-6.0, 1.3, 7.0}) {
        scene.objects.push_back(plain(quad({-1, -1, z}), {0, z > 0 ? 1 : 0, 1, 0.4}));
    }
    dvec3 color(0);
    const auto cover = [&](dvec3 own, double alpha) { color = glm::mix(color, own, alpha); };
    cover({0, 0, 1}, 0.4);
    cover({1, 0, 0}, alphaOver(0.15, 5.3));
    cover({0, 1, 1}, 0.4);
    cover({1, 0, 0}, alphaOver(0.15, 2.7));
    cover({0, 1, 1}, 0.4);
    expectCenter(scene, {color, 1});
}

TEST_P(Volumes, OverlappingVolumesMixAlongTheRay) {
    const Volume block = volumeOf({9, 9, 17}, dvec3(0.5), one);
    Scene scene = mediumScene(block, uniformFunction({1, 0, 0}, 0.1));
    scene.objects.push_back(
        {Medium{volumeOf({5, 5, 9}, dvec3(1), one), {uniformFunction({0, 1, 0}, 0.2)}}, "",
         glm::translate(glm::dmat4(1), {0, 0, -5})});
    const dvec2 extinction(-std::log(0.9), -std::log(0.8));
    const double shared = 1 - std::exp(-3 * (extinction.x + extinction.y));
    const dvec2 behind = extinction / (extinction.x + extinction.y) * shared +
                         dvec2(0, (1 - shared) * alphaOver(0.2, 5));
    expectCenter(scene, {glm::mix(behind, dvec2(1, 0), alphaOver(0.1, 5)), 0, 1}, 2);
}

TEST_P(Volumes, ValuesAreInterpolatedAndThenClassified) {
    // Neither voxel is in the band; 2 of the 10 millimetres between them are.
    Scene scene = mediumScene(
        volumeOf({2, 2, 2}, dvec3(10), [](dvec3 p) { return (p.z / 10) + 0.5; }), bandFunction());
    scene.transparent = true;
    withEachTechnique(scene,
                      [](const Picture& picture) { EXPECT_NEAR(centerOf(picture).a, 0.75, 0.01); });
}

template <class T> Volume retyped(const Volume& floats, VoxelType type, double low, double high) {
    std::vector<T> voxels;
    for (std::size_t i = 0; i < floats->voxelCount(); ++i) {
        float value = 0;
        std::memcpy(&value, &floats->voxels[4 * i], 4);
        voxels.push_back(static_cast<T>(std::round(glm::mix(low, high, double{value}))));
    }
    return Volume({floats->size, type, Array<T>(voxels).bytes(), floats->indexToWorld,
                   1 / (high - low), -low / (high - low)});
}

TEST_P(Volumes, EveryVoxelTypeGivesTheSamePicture) {
    std::mt19937 random(5);
    const Volume floats = volumeOf(
        {7, 6, 5}, dvec3(0.3), [&](dvec3) { return static_cast<double>(random() % 256) / 255; });
    TransferFunction function = rampFunction(0.9);
    function.shading.enabled = true;
    const Picture reference = render(mediumScene(floats, function, 24));
    using enum VoxelType;
    for (const Volume& volume : {retyped<std::uint8_t>(floats, UInt8, 0, 255),
                                 retyped<std::int8_t>(floats, Int8, 127, -128),
                                 retyped<std::uint16_t>(floats, UInt16, 0, 65535),
                                 retyped<std::int16_t>(floats, Int16, -32768, 32767),
                                 retyped<std::uint32_t>(floats, UInt32, 0, 4e9),
                                 retyped<std::int32_t>(floats, Int32, -2e9, 2e9),
                                 retyped<double>(floats, Float64, -1e6, 1e6)}) {
        EXPECT_GT(psnr(render(mediumScene(volume, function, 24)), reference), 45)
            << static_cast<int>(volume->type);
    }
}

TEST_P(Volumes, NanIsEmptyAndInfinityHarmless) {
    const Volume volume = volumeOf({9, 9, 17}, dvec3(0.5), [](dvec3 p) {
        return p.z > 0.1 || p == dvec3(-2, -2, -4)
                   ? std::array{std::nan(""), HUGE_VAL}.at(p.z > 0 ? 0 : 1)
                   : 1;
    });
    Scene scene = mediumScene(volume, uniformFunction(dvec3(1), 0.2));
    scene.samples = 16;
    expectCenter(scene, grey(alphaOver(0.2, 4)), 2.5);
}

TEST_P(Volumes, ShadingIsTwoSidedPhongOnTheTrueGradient) {
    TransferFunction function = uniformFunction({0.8, 0.4, 0.2}, 0.6);
    function.color.points.push_back({9, {0.8, 0.4, 0.2}});
    function.shading = {true, 0.2, 0.7, 0.25, 3};
    for (const dvec3 slope : {dvec3(0, 0, 1), dvec3(0.3, 0.2, -1), dvec3(1, 0, 0.4)}) {
        // The field is flat near the front and back, where central differences are cut short.
        const Volume volume =
            volumeOf({9, 9, 61}, {0.5, 1, 0.7}, [&](dvec3 p) { return glm::dot(p, slope); });
        Scene scene = mediumScene(volume, function);
        scene.crop = Box{dvec3(-10), dvec3(10)};
        const double facing = std::abs(glm::normalize(slope).z);
        const double highlight = std::pow(std::max(0.0, (2 * facing * facing) - 1), 3);
        expectCenter(scene, {dvec3(0.8, 0.4, 0.2) * (0.2 + (0.7 * facing)) + 0.25 * highlight, 1},
                     2);
    }
}

TEST_P(Volumes, GradientOpacityAndTheThresholdThinTheSamples) {
    TransferFunction function = uniformFunction(dvec3(1), 0.4);
    function.gradientOpacity = {{{0, 0}, {4, 1}}};
    function.color.points.push_back({20, dvec3(1)});
    Scene scene =
        mediumScene(volumeOf({9, 9, 9}, dvec3(0.5), [](dvec3 p) { return 2 * p.x; }), function);
    expectCenter(scene, grey(alphaOver(0.1, 4)));

    scene = mediumScene(volumeOf({9, 9, 9}, dvec3(1), [](dvec3 p) { return p.x < 0 ? 0.2 : 0.3; }),
                        rampFunction(1), 10);
    scene.camera.zoom = 0.25;
    mediumOf(scene).classification.alphaThreshold = 0.25;
    withEachTechnique(scene, [](const Picture& picture) {
        EXPECT_TRUE(near(colorAt(picture, 1, 5), grey(0)));
        EXPECT_TRUE(near(colorAt(picture, 8, 5), grey(alphaOver(0.3, 8))));
    });
}

TEST_P(Volumes, ProjectionsShowTheHighestLowestAndMeanValue) {
    // Along each ray the value rises from a floor by 0.4 and falls again.
    const auto floorAt = [](double x) { return 0.3 + (0.2 * x); };
    Scene scene = mediumScene(
        volumeOf({9, 9, 41}, dvec3(0.5),
                 [&](dvec3 p) { return floorAt(p.x) + (0.4 * (1 - (std::abs(p.z) / 10))); }),
        rampFunction(1));
    Medium& medium = mediumOf(scene);
    for (const auto& [mode, rise] :
         {std::pair{VolumeMode::Mip, 0.4}, {VolumeMode::Minip, 0.0}, {VolumeMode::Average, 0.2}}) {
        medium.mode = mode;
        medium.classification.window = dvec2(0, 2);
        EXPECT_TRUE(matches(render(scene),
                            [&, top = rise](dvec2 p) { return grey((floorAt(p.x) + top) / 2); }));
    }
    medium = {medium.volume, {rampFunction(0.5)}, VolumeMode::Mip};
    scene.background = {0, 0, 1};
    EXPECT_TRUE(near(centerOf(render(scene)), {0.35, 0.35, 1, 1}));
    scene.objects.push_back(plain(quad({-1, -1, 5}), {1, 0, 0, 1}));
    EXPECT_TRUE(near(centerOf(render(scene)), {1, 0.25, 0.25, 1})) << "a wall hides the peak";
    scene.objects[1] = plain(quad({-1, -1, 5}), {0, 0, 0, 0.5});
    EXPECT_TRUE(near(centerOf(render(scene)), {0.175, 0.175, 0.5, 1})) << "a veil dims it once";
}

TEST_P(Volumes, AnIsoSurfaceIsALitSphere) {
    TransferFunction function = uniformFunction(dvec3(1), 1);
    function.color.points.push_back({2, dvec3(1)});
    function.shading = {true, 0.1, 0.9, 0, 1};
    Scene scene = mediumScene(
        volumeOf({41, 41, 31}, {0.05, 0.05, 0.07}, [](dvec3 p) { return glm::length(p); }),
        function, 32);
    mediumOf(scene).mode = VolumeMode::Iso;
    mediumOf(scene).isoValue = 0.8;
    EXPECT_TRUE(matches(
        render(scene),
        [](dvec2 p) -> std::optional<dvec4> {
            const double away = glm::length(p) / 0.8;
            if (std::abs(away - 1) < 0.05) {
                return std::nullopt;
            }
            return grey(away > 1 ? 0 : 0.1 + (0.9 * std::sqrt(1 - (away * away))));
        },
        2));
}

TEST_P(Volumes, ASmoothBallShowsNoRings) {
    const Volume ball = volumeOf(
        {24, 24, 24}, dvec3(1), [](dvec3 p) { return glm::smoothstep(10.5, 8.5, glm::length(p)); });
    Scene scene = mediumScene(
        ball, {{{{0.3, {1, 0.3, 0.2}}, {0.8, dvec3(1)}}}, {{{0.3, 0}, {0.6, 0.9}}}}, 48);
    scene.camera.zoom = 0.1;
    scene.samples = 24;
    const Picture truth = render(scene);
    scene.samples.reset();
    withEachTechnique(scene, [&](const Picture& picture) { EXPECT_GT(psnr(picture, truth), 41); });
}

TEST_P(Volumes, LabelsDoNotBlendAndRgbKeepsItsColours) {
    const Volume labels = volumeOf({8, 4, 8}, dvec3(0.25), [](dvec3 p) { return p.x < 0 ? 1 : 5; });
    Scene scene = flatScene({{Medium{labels, {"labels"}}}});
    withEachTechnique(scene, [](const Picture& picture) {
        EXPECT_FALSE(near(colorAt(picture, 5, 16), colorAt(picture, 26, 16), 20));
        for (int x = 5; x < 27; ++x) {
            const auto hue = [&](int at) {
                return dvec4(glm::normalize(dvec3(colorAt(picture, at, 16))), 1);
            };
            EXPECT_TRUE(near(hue(x), hue(x < 16 ? 5 : 26), 6)) << x;
        }
    });
    const Volume rgb({{3, 3, 3},
                      VoxelType::Rgb8,
                      Array(std::vector(27, glm::u8vec3(51, 204, 102))).bytes(),
                      glm::translate(glm::dmat4(1), dvec3(-1))});
    expectCenter(mediumScene(rgb, rampFunction(0.5)), {dvec3(0.2, 0.8, 0.4) * 0.75, 1});
}

TEST_P(Volumes, AVolumePaintsSurfacesAndSlicePlanes) {
    const Volume volume = volumeOf({5, 9, 9}, dvec3(0.25), [](dvec3 p) { return p.x + p.z; });
    const Classification ramp{.window = dvec2(-1, 1)};
    const auto expected = [](dvec2 p) {
        return std::abs(p.x) < 0.5 ? grey((p.x + 1.25) / 2) : grey(0);
    };
    const Surface painted{Mesh(quad({-1, -1, 0.25})),
                          {{.combine = LayerMode::Replace, .volume = VolumePaint{volume, ramp}}}};
    EXPECT_TRUE(matches(render(flatScene({{painted}})), expected));
    EXPECT_TRUE(matches(
        render(flatScene({{Medium{volume, ramp, VolumeMode::Slices, {}, {{0, 0, 2, 0.5}}}}})),
        expected));
}

TEST_P(Volumes, ASingleSliceIsShownFaceOnAndOpaque) {
    for (const glm::ivec3 size : {glm::ivec3(16, 16, 1), glm::ivec3(1, 16, 16)}) {
        Scene scene{.objects = {{Medium{volumeOf(size, dvec3(1), [](dvec3 p) { return p.y; })}}},
                    .resolution = {32, 32},
                    .transparent = true};
        const Picture picture = render(scene);
        EXPECT_TRUE(near(centerOf(picture), grey(0.52), 14));
        EXPECT_EQ(picture.at(4, 4).a, 255);
        EXPECT_EQ(picture.at(27, 27).a, 255);
    }
}

TEST_P(Volumes, AnAxisOverTheTextureLimitHasNoSeams) {
    std::mt19937 random(6);
    TransferFunction function = rampFunction(0.9);
    function.shading.enabled = true;
    Scene scene =
        mediumScene(volumeOf({70, 9, 11}, dvec3(0.03, 0.2, 0.1),
                             [&](dvec3) { return static_cast<double>(random() % 100) / 99; }),
                    function, 48);
    scene.camera.azimuth = 20;
    Renderer small({.backend = GetParam().backend, .maxTextureSize = 24});
    for (const Technique technique :
         {Technique::Raycast, isGl() ? Technique::Slices2d : Technique::Raycast}) {
        scene.technique = technique;
        EXPECT_GT(psnr(small.render(scene), render(scene)), 50);
    }
}

} // namespace
} // namespace lamina::test
