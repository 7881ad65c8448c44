#include "render/engines.hpp"
#include "render/fixed_pipeline.hpp"
#include "render/scenes.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <set>

namespace lamina::test {
namespace {

LAMINA_ENGINE_SUITE(Layers);

constexpr int stackSide = 16;
constexpr Sampling exactTexels{.filter = Filter::Nearest};
constexpr Blend overwrite{BlendFactor::One, BlendFactor::Zero};

class RandomStacks {
public:
    explicit RandomStacks(unsigned seed) : random_(seed) {}

    int below(int count) { return static_cast<int>(random_() % static_cast<unsigned>(count)); }
    glm::vec4 color() { return glm::vec4{below(256), below(256), below(256), below(256)} / 255.0F; }
    Image image() { return noiseImage({stackSide, stackSide}, random_); }

    Combiner combiner(int operation) {
        Combiner result{static_cast<Operation>(operation), {}, below(4) == 0 ? 2 << below(2) : 1};
        for (Argument& argument : result.arguments) {
            argument = {static_cast<Source>(below(4)), below(4) == 0, below(3) == 0};
        }
        return result;
    }

    /// `kind` runs through the eight operations and the five modes.
    Layer layer(int kind) {
        Layer result{.images = {image()}, .constant = color(), .sampling = exactTexels};
        if (kind < 8) {
            result.combine = Combiners{combiner(kind), combiner(below(6))};
        } else {
            result.combine = static_cast<LayerMode>(kind - 8);
        }
        return result;
    }

private:
    std::mt19937 random_;
};

Surface stackOf(std::vector<Layer> layers, glm::vec4 color = glm::vec4(1)) {
    return {.mesh = Mesh(quad()),
            .layers = std::move(layers),
            .color = color,
            .lighting = Lighting::Off};
}

/// The surface over a backdrop that has alpha too. A clear picture is not premultiplied, so
/// colour is taken from one that has a background.
Picture drawOver(Renderer& renderer, const Surface& surface, const Image& backdrop) {
    Surface under = stackOf({{{backdrop}, LayerMode::Replace, {}, exactTexels}});
    under.blend = overwrite;
    Scene scene = flatScene({{under}, {surface}}, stackSide);
    const Picture colors = renderer.render(scene);
    scene.transparent = true;
    const Picture alphas = renderer.render(scene);
    std::vector<Rgba> pixels(colors.pixels.begin(), colors.pixels.end());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        pixels[i].a = alphas.pixels[i].a;
    }
    return {colors.size, pixels};
}

TEST_P(Layers, RandomStacksMatchTheFixedPipeline) {
    RandomStacks random(11);
    const Image backdrop = random.image();
    const auto oracle = [&](const Surface& surface) {
        return drawWithFixedPipeline(surface, backdrop.decode(0).picture);
    };
    // Each kind of layer ends two stacks, and stacks grow to the pipeline's eight units.
    for (int number = 0; number < 26; ++number) {
        Surface surface = stackOf({}, random.color());
        surface.blend = overwrite;
        for (int i = number % 8; i >= 0; --i) {
            surface.layers.push_back(random.layer(i == 0 ? number % 13 : random.below(13)));
        }
        EXPECT_TRUE(samePixels(drawOver(renderer, surface, backdrop), oracle(surface), 1))
            << "stack " << number;
    }
}

TEST_P(Layers, StacksInWhichEveryLayerCountsMatchTheFixedPipeline) {
    RandomStacks random(12);
    const Image backdrop = random.image();
    const auto oracle = [&](const Surface& surface) {
        return drawWithFixedPipeline(surface, backdrop.decode(0).picture);
    };
    for (int number = 0; number < 3; ++number) {
        Surface surface = stackOf({}, {0.7, 0.6, 0.9, 0.8});
        surface.blend = overwrite;
        for (int i = 0; i < 8; ++i) {
            Layer layer = random.layer(0);
            const Operation operation =
                std::array{Operation::AddSigned, Operation::Interpolate, Operation::Modulate}.at(
                    (i + number) % 3);
            const Combiner combiner{operation,
                                    {{{Source::Previous, false, random.below(2) == 0},
                                      {Source::Texture},
                                      {Source::Texture, true}}},
                                    operation == Operation::Modulate ? 2 : 1};
            layer.combine = Combiners{combiner, combiner};
            surface.layers.push_back(layer);
        }
        const Picture drawn = drawOver(renderer, surface, backdrop);
        EXPECT_TRUE(samePixels(drawn, oracle(surface), 1));
        for (std::size_t i = 0; i < 8; ++i) {
            Surface changed = surface;
            changed.layers[i].images = {random.image()};
            EXPECT_FALSE(samePixels(drawn, oracle(changed), 4))
                << "layer " << i << " has no effect";
        }
    }
}

TEST_P(Layers, BlendFactorsAndTheAlphaTestMatchTheFixedPipeline) {
    RandomStacks random(13);
    const Image backdrop = random.image();
    for (int number = 0; number < 30; ++number) {
        Surface surface = stackOf({{{random.image()}, LayerMode::Replace, {}, exactTexels}});
        // OpenGL has the last factor for the source only.
        surface.blend = {static_cast<BlendFactor>(number % 15),
                         static_cast<BlendFactor>((number + 5) % 14)};
        surface.blendColor = random.color();
        surface.alphaTest = number < 15 ? 0 : 0.41F;
        EXPECT_TRUE(samePixels(drawOver(renderer, surface, backdrop),
                               drawWithFixedPipeline(surface, backdrop.decode(0).picture), 2))
            << number;
    }
}

TEST_P(Layers, ThirtyTwoLayersFollowTheFormulasOnSixteenUnits) {
    RandomStacks random(14);
    const Image backdrop =
        imageOf({stackSide, stackSide}, [](int x, int y) { return Rgba(16 * x, 16 * y, 99, 255); });
    Surface surface = stackOf({});
    for (int i = 0; i < 32; ++i) {
        // Each layer moves a tenth of the way to its image; the first starts from the backdrop.
        const Argument below{i == 0 ? Source::Backdrop : Source::Previous, false, i % 5 == 0};
        const Combiner rgb{Operation::Interpolate,
                           {{{Source::Texture}, below, {Source::Constant, true}}}};
        surface.layers.push_back({{random.image()},
                                  Combiners{rgb},
                                  glm::vec4(0.1F),
                                  Sampling{.filter = static_cast<Filter>(i % 2)}});
    }
    Renderer few({.backend = GetParam().backend, .maxTextureUnits = 16});
    std::size_t pixel = 0;
    EXPECT_TRUE(matches(
        few.render(flatScene({{surface}, {Surface{Mesh(textured(quad(), backdrop))}}}, stackSide)),
        [&](dvec2) {
            const auto texelOf = [&](const Image& image) {
                return dvec3(image.decode(0).picture.pixels[pixel]) / 255.0;
            };
            dvec3 color = texelOf(backdrop);
            for (int i = 0; i < 32; ++i) {
                color = 0.1 * texelOf(surface.layers[i].images[0]) +
                        0.9 * (i % 5 == 0 ? 1.0 - color : color);
            }
            ++pixel;
            return dvec4(color, 1);
        }));
}

TEST_P(Layers, AnImageOverTheSizeLimitKeepsItsDetail) {
    std::mt19937 random(15);
    const Image image =
        imageOf({100, 70}, [&](int x, int y) { return Rgba(2 * x, 3 * y, random() % 128, 255); });
    Renderer small({.backend = GetParam().backend, .maxTextureSize = 64});
    for (const int side : {150, 24}) {
        const Scene scene = flatScene(
            {{Surface{Mesh(textured(quad(), image,
                                    {0, glm::mat3(glm::scale(glm::mat4(1), {1.3, 1.3, 1}))}))}}},
            side);
        EXPECT_TRUE(
            samePixels(small.render(scene), Renderer({.backend = Backend::Cpu}).render(scene), 2));
    }
}

TEST_P(Layers, TwoPhotosShowThroughAGreyMask) {
    const Image mask = imageOf({stackSide, stackSide},
                               [](int x, int) { return Rgba(17 * x, 17 * x, 17 * x, 255); });
    const Combiner takeAlpha{Operation::Replace, {Argument{Source::Texture}}};
    const Combiner through{Operation::Interpolate,
                           {{{Source::Texture}, {Source::Previous}, {Source::Previous, true}}}};
    const Surface surface =
        stackOf({{{flatImage({255, 0, 0, 255})}, LayerMode::Replace},
                 {.images = {mask}, .combine = Combiners{{}, takeAlpha}, .asAlpha = true},
                 {{flatImage({0, 0, 255, 255})}, Combiners{through, takeAlpha}}});
    EXPECT_TRUE(matches(render(flatScene({{surface}}, stackSide)), [](dvec2 p) {
        const double share = std::floor((p.x + 1) * 8) / 15;
        return dvec4(1 - share, 0, share, 1);
    }));
}

TEST_P(Layers, StrengthFadesALayer) {
    const Layer blue{
        .images = {flatImage({0, 0, 255, 255})}, .combine = LayerMode::Replace, .strength = 0.25F};
    EXPECT_TRUE(
        near(centerOf(render(flatScene({{stackOf({blue}, {1, 0, 0, 1})}}))), {0.75, 0, 0.25, 1}));
}

TEST_P(Layers, EachAtlasAndUvSetHasItsOwnImage) {
    MeshData mesh = quad();
    mesh.materials = {{.colorMap = Texture{flatImage({100, 0, 0, 255})}},
                      {.colorMap = Texture{flatImage({0, 100, 0, 255})}}};
    mesh.parts = {{0, 1, 1}, {1, 1, 0}};
    mesh.uvSets.push_back({{{0.75, 0.5}}, {{0, 0, 0}, {0, 0, 0}}});
    const Image halves = imageOf({2, 1}, [](int x, int) { return Rgba(50 * x, 0, 0, 255); });
    const Surface surface{
        Mesh(mesh),
        {{},
         {{flatImage({0, 0, 60, 255}), flatImage({0, 0, 120, 255})}, LayerMode::Add},
         {{halves}, LayerMode::Add, {}, Sampling{.uvSet = 1}}}};
    const Picture picture = render(flatScene({{surface}}));
    EXPECT_TRUE(near(colorAt(picture, 28, 28), dvec4(50, 100, 120, 255) / 255.0));
    EXPECT_TRUE(near(colorAt(picture, 3, 3), dvec4(150, 0, 60, 255) / 255.0));
}

TEST_P(Layers, ProjectedImagesLandWhereTheirGeometrySays) {
    const Image quarters = imageOf(
        {64, 32}, [](int x, int y) { return Rgba(x < 32 ? 0 : 255, y < 16 ? 0 : 255, 255, 255); });
    const auto expected = [](dvec2 uv) -> std::optional<dvec4> {
        const dvec2 offset = glm::abs(uv - 0.5);
        if (std::min(offset.x, offset.y) < 0.1 ||
            std::abs(std::max(offset.x, offset.y) - 0.5) < 0.1) {
            return std::nullopt;
        }
        return std::max(offset.x, offset.y) > 0.5 ? dvec4(0, 0, 0, 1)
                                                  : dvec4(glm::step(0.5, uv), 1, 1);
    };
    Scene scene = flatScene(
        {{stackOf({{.images = {quarters}, .combine = LayerMode::Decal}}, {0, 0, 0, 1})}}, 64);
    Layer& layer = surfaceOf(scene).layers[0];
    layer.projection = PlaneProjection{{0.5, -0.5, 7}, {0, 1, 0}, {-1, 0, 0}};
    EXPECT_TRUE(matches(render(scene), [&](dvec2 p) { return expected({p.y + 0.5, 0.5 - p.x}); }));

    layer.projection =
        CameraProjection{{0.2, 0, 2}, {0.2, 0, 0}, {0, 1, 0}, glm::degrees(2 * std::atan(0.2))};
    EXPECT_TRUE(matches(render(scene), [&](dvec2 p) {
        return expected((p - dvec2(0.2, 0)) / dvec2(1.6, 0.8) + 0.5);
    }));
    scene.camera.position = dvec3(0, 0, -50);
    EXPECT_TRUE(matches(render(scene), [](dvec2) { return dvec4(0, 0, 0, 1); }))
        << "the far side is in shadow";
}

TEST_P(Layers, BumpsAreLitInTangentAndObjectSpace) {
    constexpr Rgba tilt(200, 100, 230, 255);
    const dvec3 bump = dvec3(tilt) / 127.5 - 1.0;
    // u runs up the picture and v to the left, and the object is turned half round besides.
    const MeshData turned = quad({-1, 1, 0}, {0, -2, 0}, {2, 0, 0});
    Scene scene = flatScene({{Surface{Mesh(turned)}}});
    scene.objects[0].transform = glm::scale(glm::dmat4(1), {-1, -1, 1});
    scene.light = {-30, 0};
    const dvec3 light(-0.5, 0, std::sqrt(0.75));
    const dvec3 inTangentSpace(light.y, -light.x, light.z);
    for (const auto& [source, direction] : {std::pair{Source::Light, inTangentSpace},
                                            {Source::ObjectLight, light * dvec3(-1, -1, 1)}}) {
        surfaceOf(scene).layers = {
            {{flatImage(tilt)}, Combiners{{Operation::Dot3Rgb, {{{Source::Texture}, {source}}}}}}};
        EXPECT_TRUE(near(centerOf(render(scene)), {dvec3(glm::dot(bump, direction)), 1}));
    }

    MeshData mapped = turned;
    mapped.materials = {{.color = glm::vec3(1),
                         .normalMap = Texture{flatImage(tilt)},
                         .occlusionMap = Texture{flatImage({153, 9, 9, 255})}}};
    scene.objects[0].content = Surface{Mesh(mapped)};
    EXPECT_TRUE(
        near(centerOf(render(scene)),
             {dvec3(0.6 * (0.15 + (0.85 * glm::dot(glm::normalize(bump), inTangentSpace)))), 1}));
}

TEST_P(Layers, OnlyTheNearestFragmentBlendsAndEqualDepthPasses) {
    const auto adding = [](MeshData mesh, glm::vec4 color) {
        Object object = plain(std::move(mesh), color);
        std::get<Surface>(object.content).blend = {BlendFactor::One, BlendFactor::One};
        return object;
    };
    const MeshData wall = quad({-3, -3, -1.5}, {6, 0, 1}, {0, 6, 2});
    Scene scene =
        flatScene({adding(sphere(9, 2.5), {0.25, 0, 0, 1}),
                   adding(quad({-2.4, -1.5, -0.9}, {4.8, 0, 0.8}, {0, 3, 1}), {0, 0.5, 0, 1}),
                   adding(quad({-1, -1, -5}), glm::vec4(1)), plain(wall, {0, 0, 0.75, 1})});
    for (const bool orthographic : {true, false}) {
        scene.camera.orthographic = orthographic;
        EXPECT_TRUE(matches(render(scene), [](dvec2) { return dvec4(0.25, 0.5, 0.75, 1); }));
    }
}

} // namespace
} // namespace lamina::test
