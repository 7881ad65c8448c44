#include "render/engines.hpp"
#include "render/scenes.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <numbers>

namespace lamina::test {
namespace {

LAMINA_ENGINE_SUITE(Surfaces);

constexpr dvec4 black(0, 0, 0, 1);
constexpr dvec4 white(1);

/// Red is u and green is v, between the outer texel centres.
Image uvRamp() {
    return imageOf({256, 256}, [](int x, int y) { return Rgba(x, y, 0, 255); });
}

dvec4 uvRampAt(dvec2 uv) {
    return {(uv * 256.0 - 0.5) / 255.0, 0, 1};
}

TEST_P(Surfaces, EachFaceHasItsOwnImageAmongMany) {
    constexpr int side = 8;
    const auto tone = [](int cell) {
        return Rgba(cell * 4, 255 - (cell * 3), (cell * 37) % 256, 255);
    };
    MeshData mesh;
    std::vector<glm::vec3> positions;
    std::vector<glm::uvec3> triangles;
    std::vector<glm::uvec3> corners;
    for (int cell = 0; cell < side * side; ++cell) {
        const glm::vec2 corner = glm::vec2(glm::ivec2(cell % side, cell / side)) / 4.0F - 1.0F;
        const MeshData piece = quad({corner, 0}, {0.25, 0, 0}, {0, 0.25, 0});
        positions.insert(positions.end(), piece.positions.begin(), piece.positions.end());
        for (const glm::uvec3 triangle : piece.triangles) {
            triangles.push_back(triangle + glm::uvec3(4 * cell));
            corners.push_back(triangle);
        }
        mesh.materials.push_back(
            {.color = glm::vec3(0), .colorMap = Texture{flatImage(tone(cell))}});
        mesh.parts.push_back(
            {2U * static_cast<std::size_t>(cell), 2, static_cast<std::size_t>(cell * 27 % 40)});
    }
    mesh.positions = positions;
    mesh.triangles = triangles;
    mesh.uvSets = {{quad().uvSets[0].values, corners}};
    EXPECT_TRUE(matches(
        render(flatScene({{Surface{Mesh(mesh)}}})),
        [&](dvec2 p) {
            const glm::ivec2 cell((p + 1.0) * 4.0);
            return dvec4(tone(((cell.y * side) + cell.x) * 27 % 40)) / 255.0;
        },
        0.01));
}

TEST_P(Surfaces, APixelHasItsTexelsColourWithTheOriginAtTheBottomLeft) {
    std::mt19937 random(1);
    const Image image =
        imageOf({32, 32}, [&](int, int) { return Rgba(random(), random(), random(), 255); });
    EXPECT_TRUE(samePixels(render(flatScene({{Surface{Mesh(textured(quad(), image))}}})),
                           image.decode(0).picture, 1));
}

TEST_P(Surfaces, WrapModesFoldTheCoordinates) {
    const auto folded = [](Wrap wrap, double t) {
        const double mirror = 1 - std::abs(t - (2 * std::floor(t / 2)) - 1);
        return std::array{t - std::floor(t), std::clamp(t, 0.0, 1.0), mirror, t}.at(
            static_cast<std::size_t>(wrap));
    };
    const Image image =
        imageOf({8, 8}, [](int x, int y) { return Rgba(32 * x, 32 * y, 200, 255); });
    for (const Wrap wrap : {Wrap::Repeat, Wrap::Clamp, Wrap::Mirror, Wrap::Border}) {
        for (const Filter filter : {Filter::Nearest, Filter::Linear}) {
            // Pixel centres fall on texel centres, from -1.5 to 2.5.
            const Sampling sampling{0, {4, 0, 0, 0, 4, 0, -1.5, -1.5, 1}, wrap, wrap, filter};
            EXPECT_TRUE(matches(
                render(flatScene({{Surface{Mesh(textured(quad(), image, sampling))}}})),
                [&](dvec2 p) {
                    const dvec2 uv(folded(wrap, (2 * p.x) + 0.5), folded(wrap, (2 * p.y) + 0.5));
                    const bool outside = uv != glm::clamp(uv, 0.0, 1.0);
                    return outside
                               ? black
                               : dvec4(dvec4(32.0 * glm::min(glm::floor(uv * 8.0), 7.0), 200, 255) /
                                       255.0);
                }))
                << static_cast<int>(wrap);
        }
    }
}

TEST_P(Surfaces, AFinePatternFadesToItsMean) {
    for (const int size : {512, 381}) {
        const Image checks = imageOf({size, size}, [](int x, int y) {
            return (x + y) % 2 == 0 ? Rgba(255) : Rgba(0, 0, 0, 255);
        });
        EXPECT_TRUE(matches(
            render(flatScene({{Surface{Mesh(textured(quad(), checks))}}}, 23)),
            [](dvec2) { return dvec4(0.5, 0.5, 0.5, 1); }, 3));
    }
}

TEST_P(Surfaces, FillerBetweenChartsLeavesNoSeams) {
    constexpr Rgba paint(220, 180, 140, 255);
    // Sixteen charts with one texel of padding, which tile the square.
    const Image atlas = imageOf({512, 512}, [&](int x, int y) {
        const auto inChart = [](int at) { return at % 128 >= 20 && at % 128 < 110; };
        return inChart(x) && inChart(y) ? paint : Rgba(0, 0, 0, 255);
    });
    std::vector<Object> charts;
    for (int cell = 0; cell < 16; ++cell) {
        const glm::vec2 place(cell % 4, cell / 4);
        const Sampling sampling{
            0, {{88.0 / 512, 0, 0}, {0, 88.0 / 512, 0}, {(place * 128.0F + 21.0F) / 512.0F, 1}}};
        charts.push_back({Surface{Mesh(
            textured(quad({place / 2.0F - 1.0F, 0}, {0.5, 0, 0}, {0, 0.5, 0}), atlas, sampling))}});
    }
    for (const int side : {90, 37, 12}) {
        EXPECT_TRUE(matches(
            render(flatScene(charts, side)), [&](dvec2) { return dvec4(paint) / 255.0; }, 2))
            << side;
    }
}

TEST_P(Surfaces, AHugeFloorThroughTheCameraPlaneHasTruePerspective) {
    constexpr double size = 4000;
    Scene scene =
        flatScene({{Surface{Mesh(textured(
                      quad({-size / 2, -1, size / 2}, {size, 0, 0}, {0, 0, -size}), uvRamp(),
                      {0, {size / 8, 0, 0, 0, size / 8, 0, 0.5 - (size / 16), -size / 16, 1}}))}}},
                  96);
    scene.camera = {.position = dvec3(0),
                    .focalPoint = dvec3(0, 0, -1),
                    .viewUp = dvec3(0, 1, 0),
                    .viewAngle = 90};
    EXPECT_TRUE(matches(
        render(scene),
        [](dvec2 p) -> std::optional<dvec4> {
            const dvec2 uv = dvec2(p.x, 1) / -p.y / 8.0 + dvec2(0.5, 0);
            if (p.y > 0) {
                return black;
            }
            return p.y < -0.3 && std::abs(uv.x - 0.5) < 0.3 ? std::optional(uvRampAt(uv))
                                                            : std::nullopt;
        },
        2));
}

TEST_P(Surfaces, AClosedMeshHasNoGapsFromInside) {
    for (const int rings : {3, 24, 90}) {
        for (const double angle : {20.0, 150.0}) {
            Scene scene = flatScene({plain(sphere(rings), white)}, 67);
            scene.camera = {.position = dvec3(0.1, 0.2, -0.3),
                            .focalPoint = dvec3(1, 2, 0.7),
                            .viewAngle = angle};
            EXPECT_TRUE(matches(
                render(scene), [](dvec2) { return white; }, 0))
                << rings << " rings";
        }
    }
}

TEST_P(Surfaces, TrianglesOfAnySizeCoverThePixelCentresInsideThem) {
    std::mt19937 random(2);
    std::uniform_real_distribution<float> any(-1, 1);
    for (const float size : {0.05F, 0.2F, 1.0F, 30.0F, 3e4F}) {
        std::vector<glm::vec3> corners;
        std::vector<glm::uvec3> triangles;
        for (unsigned i = 0; i < (size < 1 ? 37U : 1U); ++i) {
            const glm::vec3 first(any(random), any(random), 0);
            corners.insert(corners.end(),
                           {first, first + size * glm::vec3(any(random), any(random), 0),
                            first + size * glm::vec3(any(random), any(random), 0)});
            triangles.emplace_back(3 * i, (3 * i) + 1, (3 * i) + 2);
        }
        EXPECT_TRUE(matches(
            render(flatScene({plain({.positions = corners, .triangles = triangles}, white)}, 61)),
            [&](dvec2 p) -> std::optional<dvec4> {
                double deepest = -1;
                for (const glm::uvec3 t : triangles) {
                    dvec3 sides;
                    for (int i = 0; i < 3; ++i) {
                        const dvec2 edge =
                            glm::normalize(dvec2(corners[t[(i + 1) % 3]] - corners[t[i]]));
                        sides[i] = glm::dot(dvec2(-edge.y, edge.x), p - dvec2(corners[t[i]]));
                    }
                    deepest = std::max({deepest, std::min({sides.x, sides.y, sides.z}),
                                        -std::max({sides.x, sides.y, sides.z})});
                }
                return std::abs(deepest) < 2e-3 ? std::nullopt
                                                : std::optional(deepest > 0 ? white : black);
            },
            0))
            << size;
    }
}

TEST_P(Surfaces, AntiAliasingGivesEdgePixelsTheirShare) {
    Scene scene = flatScene({plain(quad({-2, -2, 0}, {2.125, 0, 0}, {0, 4, 0}), {1, 0, 0, 1})}, 8);
    scene.antiAliasing = AntiAliasing::Auto;
    EXPECT_TRUE(near(colorAt(render(scene), 4, 3), {0.5, 0, 0, 1}));
    scene.transparent = true;
    const Picture clear = render(scene);
    EXPECT_TRUE(near(colorAt(clear, 4, 3), {1, 0, 0, 0.5}));
    EXPECT_TRUE(near(colorAt(clear, 5, 3), dvec4(0), 0));
}

TEST_P(Surfaces, TheHeadlightFollowsTheCosineOnBothSides) {
    for (const double degrees : {0.0, 35.0, 70.0, 180.0, 230.0}) {
        Scene scene =
            flatScene({{Surface{.mesh = Mesh(quad()), .color = glm::vec4(1, 0.5, 0, 1)}}});
        scene.objects[0].transform = glm::rotate(glm::dmat4(1), glm::radians(degrees), {0, 1, 0});
        const double light = 0.15 + (0.85 * std::abs(std::cos(glm::radians(degrees))));
        EXPECT_TRUE(near(centerOf(render(scene)), {light, light / 2, 0, 1})) << degrees;
    }
}

TEST_P(Surfaces, ACurvedMeshIsSmoothUnderARakingLight) {
    Scene scene = flatScene({{Surface{Mesh(textured(sphere(24), flatImage(Rgba(255))))}}});
    EXPECT_TRUE(near(colorAt(render(scene), 3, 16), white)) << "a photo is unlit";
    scene.light = {60, 20};
    const dvec2 angles = glm::radians(*scene.light);
    const dvec3 light(std::sin(angles.x) * std::cos(angles.y), std::sin(angles.y),
                      std::cos(angles.x) * std::cos(angles.y));
    // The seam of the sphere, where its vertices are doubled, lies at x = 0.
    EXPECT_TRUE(matches(
        render(scene),
        [&](dvec2 p) -> std::optional<dvec4> {
            const double lit =
                0.15 + (0.85 * std::max(0.0, glm::dot(light, {p, std::sqrt(1 - glm::dot(p, p))})));
            return glm::length(p) < 0.85 && std::abs(p.x) > 0.15
                       ? std::optional(dvec4(lit, lit, lit, 1))
                       : std::nullopt;
        },
        6));
}

TEST_P(Surfaces, VertexColoursAreLitOnlyIfTheyAreFlat) {
    MeshData mesh = quad({-1, -1, -1}, {2, 0, 2});
    mesh.colors.values = {{0, 0, 0, 255}, {255, 0, 0, 255}, {255, 255, 0, 255}, {0, 255, 0, 255}};
    EXPECT_TRUE(matches(render(flatScene({{Surface{Mesh(mesh)}}})),
                        [](dvec2 p) { return dvec4((p + 1.0) / 2.0, 0, 1); }));
    mesh.colors.values = std::vector(4, Rgba(255));
    const double lit = 0.15 + (0.85 / std::numbers::sqrt2);
    EXPECT_TRUE(near(centerOf(render(flatScene({{Surface{Mesh(mesh)}}}))), {lit, lit, lit, 1}));
}

TEST_P(Surfaces, CrossingSurfacesBlendInOrderFromBothSides) {
    const glm::vec4 red(1, 0, 0, 0.6);
    const glm::vec4 green(0, 1, 0, 0.3);
    Scene scene = flatScene(
        {plain(quad({-1, -1, -1}, {2, 0, 2}), red), plain(quad({-1, -1, 1}, {2, 0, -2}), green)});
    scene.background = {0, 0, 1};
    for (const double side : {1.0, -1.0}) {
        scene.camera.position = dvec3(0, 0, 50 * side);
        EXPECT_TRUE(matches(render(scene), [](dvec2 p) {
            return p.x > 0 ? dvec4(0.6, 0.4 * 0.3, 0.28, 1) : dvec4(0.7 * 0.6, 0.3, 0.28, 1);
        }));
    }
}

TEST_P(Surfaces, ManyTranslucentSheetsAllCountUpToAnOpaqueOne) {
    std::vector<Object> sheets{plain(quad({-1, -1, -0.05}), black)};
    for (int i = -5; i < 20; ++i) {
        sheets.push_back(plain(quad({-1, -1, 0.1 * i}), {1, 1, 1, 0.1}));
    }
    EXPECT_TRUE(near(centerOf(render(flatScene(sheets, 8))), {dvec3(1 - std::pow(0.9, 20)), 1}));
}

TEST_P(Surfaces, AlphaMapsThinAndCutoffsPunchHoles) {
    MeshData mesh = textured(quad(), flatImage({255, 0, 0, 255}));
    mesh.materials[0].alphaMap = {
        imageOf({32, 32}, [](int x, int) { return Rgba(8 * x, 8 * x, 8 * x, 255); })};
    const auto alphaAt = [](dvec2 p) { return std::floor((p.x + 1) * 16) * 8 / 255; };
    const Object behind = plain(quad({-1, -1, -1}), {0, 0, 1, 1});
    EXPECT_TRUE(matches(render(flatScene({{Surface{Mesh(mesh)}}, behind})),
                        [&](dvec2 p) { return dvec4(alphaAt(p), 0, 1 - alphaAt(p), 1); }));
    mesh.materials[0].alphaCutoff = 0.3F;
    EXPECT_TRUE(matches(render(flatScene({{Surface{Mesh(mesh)}}, behind})), [&](dvec2 p) {
        return alphaAt(p) < 0.3 ? dvec4(0, 0, 1, 1) : dvec4(1, 0, 0, 1);
    }));
}

TEST_P(Surfaces, CutsOpenSmallAndLargeTrianglesAlike) {
    for (const int rings : {5, 48}) {
        Scene scene = flatScene({plain(sphere(rings, 3), white)});
        scene.crop = Box{{-0.5, -9, -9}, {9, 0.75, 9}};
        scene.clipPlanes = {{-1, 2, 0, -0.8}};
        EXPECT_TRUE(matches(render(scene), [](dvec2 p) {
            return p.x > -0.5 && p.y < 0.75 && (2 * p.y) - p.x > -0.8 ? white : black;
        }));
    }
}

TEST_P(Surfaces, MapCoordinatesAreAsSharpAsTheOrigin) {
    std::mt19937 random(3);
    MeshData mesh =
        textured(sphere(20, 0.01F),
                 imageOf({64, 64}, [&](int, int) { return Rgba(random(), random(), 0, 255); }));
    Scene scene = flatScene({{Surface{Mesh(mesh)}}}, 64);
    scene.camera = {.viewUp = dvec3(0, 1, 0), .azimuth = 20};
    scene.up = {0, 1, 0};
    const Picture atOrigin = render(scene);
    mesh.origin = {654321, 5432109, 321};
    scene.objects = {{Surface{Mesh(mesh)}}};
    EXPECT_GT(psnr(render(scene), atOrigin), 50);
}

TEST_P(Surfaces, PointsAreDrawnAsPoints) {
    const MeshData cloud{.positions = {{-0.5, 0.5, 0}, {0.5, -0.5, 0}, {0.5, -0.5, -1}},
                         .colors = {{{255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}}}};
    const Picture picture = render(flatScene({{Surface{Mesh(cloud)}}}, 64));
    EXPECT_TRUE(near(colorAt(picture, 16, 16), {1, 0, 0, 1}));
    EXPECT_TRUE(near(colorAt(picture, 48, 48), {0, 1, 0, 1}));
    EXPECT_TRUE(near(colorAt(picture, 32, 32), black));
}

TEST_P(Surfaces, WireframeAndBareShapeReplaceThePhoto) {
    Scene scene = flatScene({{Surface{.mesh = Mesh(textured(quad(), flatImage({255, 255, 0, 255}))),
                                      .wireframe = true}}});
    const Picture wired = render(scene);
    EXPECT_TRUE(near(colorAt(wired, 20, 20), {1, 1, 0, 1}));
    EXPECT_LT(colorAt(wired, 20, 11).r, 0.3);
    surfaceOf(scene).bare = true;
    EXPECT_GT(colorAt(render(scene), 20, 20).b, 0.7);
}

TEST_P(Surfaces, APictureWiderThanAFrameHasNoJoin) {
    Scene scene = flatScene(
        {{Surface{Mesh(textured(quad({-2500, -1, 0}, {5000, 0, 0}),
                                imageOf({256, 1}, [](int x, int) { return Rgba(x, 0, 0, 255); }),
                                {.wrapU = Wrap::Clamp}))}}});
    scene.resolution = {5000, 2};
    EXPECT_TRUE(matches(render(scene), [](dvec2 p) {
        return dvec4(std::clamp(uvRampAt(p / 5000.0 + 0.5).r, 0.0, 1.0), 0, 0, 1);
    }));
}

} // namespace
} // namespace lamina::test
