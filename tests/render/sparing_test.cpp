#include "render/volume_test.hpp"

#include <numbers>
#include <set>

// Samples and rays that are left out must not be missed.
namespace lamina::test {
namespace {

TEST_P(Volumes, SkippingEmptySpaceLosesNoSpeck) {
    std::mt19937 random(4);
    std::map<std::pair<double, double>, double> specks;
    for (int i = 0; i < 40; ++i) {
        const auto anywhere = [&] { return static_cast<double>(random() % 31) - 15; };
        const double x = anywhere();
        specks[{x, anywhere()}] = std::round(anywhere() * 1.9);
    }
    const Volume volume = volumeOf({33, 33, 61}, dvec3(1), [&](dvec3 p) {
        return specks.contains({p.x, p.y}) && specks[{p.x, p.y}] == p.z;
    });
    Scene scene = mediumScene(volume, rampFunction(0.5), 33);
    scene.camera.zoom = 1 / 16.5;
    scene.samples = 16;
    // The integral of -ln(1 - v/2) as v rises to 1 and falls again.
    const double alpha = 1 - std::exp(-2 * (1 - std::numbers::ln2));
    EXPECT_TRUE(matches(
        render(scene),
        [&](dvec2 p) {
            return grey(specks.contains({std::round(p.x * 16.5), std::round(p.y * 16.5)}) ? alpha
                                                                                          : 0);
        },
        2));
}

TEST_P(Volumes, NoSpeckHidesBetweenTheRaysThatAreCast) {
    // One voxel in every fifth column and row, so that they fall anywhere among the pixels.
    const auto isSpeck = [](double at) {
        return std::fmod(std::abs(at), 5) == 0 && std::abs(at) < 20;
    };
    const Volume volume = volumeOf({41, 41, 21}, dvec3(1), [&](dvec3 p) {
        return isSpeck(p.x) && isSpeck(p.y) && p.z == std::fmod(p.x + p.y, 7);
    });
    for (const int side : {47, 57, 91, 171}) {
        Scene scene = mediumScene(volume,
                                  {.color = {{{0, dvec3(1)}}},
                                   .opacity = {{{0.2, 0}, {0.3, 0.99}}},
                                   .shading = {.enabled = false}},
                                  side);
        scene.camera.zoom = 1 / 20.5;
        const Picture picture = render(scene);
        std::set<std::pair<long, long>> seen;
        for (int y = 0; y < side; ++y) {
            for (int x = 0; x < side; ++x) {
                if (const dvec2 p = flatPoint(picture, x, y) * 4.1;
                    colorAt(picture, x, y).r > 0.05) {
                    seen.emplace(std::lround(p.x), std::lround(p.y));
                }
            }
        }
        EXPECT_EQ(seen.size(), 49U) << side << " pixels";
    }
}

TEST_P(Volumes, AWireOnePixelWideEndsItsOwnRaysOnly) {
    for (int column = 12; column < 16; ++column) {
        Scene scene =
            mediumScene(volumeOf({3, 3, 3}, dvec3(4), one), uniformFunction({1, 0, 0}, 0.2), 32);
        const float left = (static_cast<float>(column) / 16) - 1;
        scene.objects.push_back(plain(quad({left, -1, 3}, {1.0F / 16, 0, 0}), {0, 0, 0, 1}));
        EXPECT_TRUE(matches(render(scene), [&](dvec2 p) {
            return dvec4(alphaOver(0.2, p.x > left && p.x < left + (1.0 / 16) ? 1 : 8), 0, 0, 1);
        }));
    }
}

TEST_P(Volumes, AFaintEdgeStaysSharp) {
    Scene scene =
        mediumScene(volumeOf({2, 2, 2}, {0.9, 1.3, 1}, one), uniformFunction(dvec3(1), 0.03), 64);
    EXPECT_TRUE(matches(
        render(scene),
        [](dvec2 p) { return grey(std::abs(p.x) < 0.45 && std::abs(p.y) < 0.65 ? 0.03 : 0); }, 1));
}

TEST_P(Volumes, AVoxelBesideNanStillShows) {
    // Whichever end of an octant the speck is at, with NaN at the other.
    for (const double x : {-2.0, 0.0}) {
        const Volume volume = volumeOf({21, 21, 21}, dvec3(1), [&](dvec3 p) {
            return p == dvec3(-2 - x, 0, 0) ? std::nan("") : p == dvec3(x, 0, 0) ? 1.0 : 0.0;
        });
        Scene scene = mediumScene(volume, rampFunction(0.5), 1);
        scene.camera.position = dvec3(x + (x < 0 ? 0.25 : -0.25), 0.01, 30);
        scene.camera.focalPoint = *scene.camera.position - dvec3(0, 0, 1);
        scene.samples = 16;
        EXPECT_GT(centerOf(render(scene)).r, 0.3);
    }
}

} // namespace
} // namespace lamina::test
