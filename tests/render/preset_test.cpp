#include "render/scenes.hpp"

namespace lamina::test {
namespace {

/// Air, a ball of tissue and a shell of bone within it, with noise.
Volume headOf(double air, double tissue, double bone, double spacing) {
    std::mt19937 random(7);
    std::normal_distribution<double> noise(0, (tissue - air) / 100);
    return volumeOf(glm::ivec3(32), dvec3(spacing), [&](dvec3 p) {
        const double radius = glm::length(p) / spacing;
        const double inner = radius > 10 && radius < 12 ? bone : tissue;
        return (radius > 15 ? air : inner) + noise(random);
    });
}

TEST(Presets, ACtShowsItsBoneInHounsfieldUnitsOrAboveThem) {
    for (const double offset : {0.0, 1024.0}) {
        const TransferFunction function =
            transferFunction(headOf(offset - 1000, offset + 40, offset + 1200, 8), {});
        EXPECT_EQ(function.opacity(offset + 60), 0);
        EXPECT_GT(function.opacity(offset + 800), 0.5);
    }
}

TEST(Presets, OtherScansShowWhatIsBrighterThanItsSurroundings) {
    for (const double scale : {1e-4, 1.0, 3e4}) {
        const TransferFunction function = transferFunction(headOf(0, scale, 1.5 * scale, 1), {});
        EXPECT_EQ(function.opacity(0.05 * scale), 0);
        EXPECT_GT(function.opacity(scale), 0.5);
    }
}

TEST(Presets, EachDrawsSomethingOfATinyScanAndOfALargeOne) {
    for (const double spacing : {0.001, 8.0}) {
        const Volume volume = headOf(-1000, 40, 1200, spacing);
        for (const Preset& preset : presets()) {
            const Scene scene{.objects = {{Medium{volume, {std::string(preset.name)}}}},
                              .resolution = {9, 9},
                              .transparent = true};
            EXPECT_GT(centerOf(Renderer().render(scene)).a, preset.name == "ct-lung" ? 0.01 : 0.5)
                << preset.name << " at " << spacing;
        }
    }
    EXPECT_THROW(transferFunction(headOf(0, 1, 2, 1), {"nonsense"}), Error);
}

TEST(Presets, GreyIsTheValueAndAWindowStretchesIt) {
    const Volume volume = volumeOf({5, 5, 5}, dvec3(1), [](dvec3 p) { return 50 * (p.x + 2); });
    const TransferFunction whole = transferFunction(volume, {"grey"});
    EXPECT_DOUBLE_EQ(whole.opacity(50), 0.25);
    EXPECT_DOUBLE_EQ(whole.color(50).g, 0.25);
    EXPECT_DOUBLE_EQ(transferFunction(volume, {"grey", dvec2(40, 60)}).opacity(50), 0.5);
}

TEST(Presets, RegionsAreLabelsAndAMaskOrASpeckIsStillSeen) {
    const auto regions = [](dvec3 p) {
        return glm::length(p) < 14 ? 1 + std::floor((p.z + 16) / 8) : 0;
    };
    EXPECT_FALSE(transferFunction(volumeOf(glm::ivec3(32), dvec3(1), regions), {}).interpolate);
    for (const double radius : {14.0, 0.9}) {
        const TransferFunction mask = transferFunction(
            volumeOf(glm::ivec3(64), dvec3(1), [&](dvec3 p) { return glm::length(p) < radius; }),
            {});
        EXPECT_TRUE(mask.interpolate);
        EXPECT_EQ(mask.opacity(0), 0);
        EXPECT_GT(mask.opacity(1), 0.5);
    }
}

} // namespace
} // namespace lamina::test
