#include "render/engines.hpp"
#include "render/scenes.hpp"

#include <glm/gtc/matrix_transform.hpp>
#include <gmock/gmock.h>
#include <oneapi/tbb/global_control.h>

#include <thread>

#include <sys/mman.h>

namespace lamina::test {
namespace {

LAMINA_ENGINE_SUITE(Renderers);

/// A bit of everything: textures, light, translucency and a shaded volume.
Scene busyScene() {
    const Image stripes =
        imageOf({300, 200}, [](int x, int y) { return Rgba(x / 20 % 2 * 200, y, 120, 255); });
    const Volume blob = volumeOf({20, 22, 18}, dvec3(0.1), [](dvec3 p) {
        return 1.2 - glm::length(p) + (0.1 * std::sin(9 * p.x));
    });
    return {.objects = {{Surface{Mesh(textured(sphere(30, 0.6F), stripes))}, "",
                         glm::translate(glm::dmat4(1), {0.7, 0, 0})},
                        {Surface{.mesh = Mesh(sphere(12, 1.1F)), .opacity = 0.3F}},
                        {Medium{blob,
                                {TransferFunction{{{{0.3, {1, 0.2, 0}}, {0.8, dvec3(1)}}},
                                                  {{{0.3, 0}, {0.7, 0.5}}},
                                                  {},
                                                  0.1}}}}},
            .camera = {.azimuth = 25, .elevation = 15},
            .resolution = {83, 70}};
}

TEST_P(Renderers, AllEnginesAgreeOnABusyScene) {
    const Scene scene = busyScene();
    const Picture other = Renderer({.backend = isGl() ? Backend::Cpu : Backend::Gl}).render(scene);
    EXPECT_GT(psnr(render(scene), other), 44);
    EXPECT_EQ(renderer.info().backend, GetParam().backend);
    if (!isGl() && GetParam().name != "Scalar") {
        EXPECT_EQ(renderer.info().renderer,
                  GetParam().name == "AVX3" ? "AVX-512" : GetParam().name);
    }
}

TEST_P(Renderers, WhatWasDrawnBeforeLeavesNoTrace) {
    const Scene scene = busyScene();
    const Picture first = render(scene);
    Scene other = flatScene({scene.objects[2], plain(quad(), glm::vec4(0.5))}, 100);
    mediumOf(other).classification = {"hot"};
    render(other);
    std::stop_source stop;
    stop.request_stop();
    EXPECT_THROW(renderer.render(scene, stop.get_token()), Cancelled);
    Picture again;
    std::jthread([&] { again = render(scene); }).join();
    EXPECT_TRUE(samePixels(again, first));
}

TEST(Rendering, PixelsDoNotDependOnTheThreadCount) {
    const tbb::global_control more(tbb::global_control::max_allowed_parallelism, 8);
    Scene scene = busyScene();
    scene.objects.push_back(
        {Surface{Mesh(sphere(170, 0.5F))}, "", glm::translate(glm::dmat4(1), {-0.8, 0, 0})});
    const Picture alone = Renderer({.backend = Backend::Cpu, .threads = 1}).render(scene);
    for (const int threads : {2, 3, 8, 1000}) {
        EXPECT_TRUE(samePixels(
            Renderer({.backend = Backend::Cpu, .threads = threads}).render(scene), alone))
            << threads;
    }
}

TEST(Rendering, OcclusionCullingHidesNothingThatARayCanSee) {
    Scene scene = flatScene({}, 96);
    const Mesh ball(sphere(100, 0.5F));
    for (int i = 0; i < 8; ++i) {
        const dvec3 place(0.45 * std::cos(2.4 * i), 0.45 * std::sin(2.4 * i), 0.35 * i);
        scene.objects.push_back({Surface{.mesh = ball,
                                         .color = glm::vec4((i + 1) / 10.0, 0, 0, 1),
                                         .lighting = Lighting::Off},
                                 "", glm::translate(glm::dmat4(1), place)});
    }
    EXPECT_TRUE(matches(
        Renderer({.backend = Backend::Cpu}).render(scene), [&](dvec2 p) -> std::optional<dvec4> {
            std::vector<dvec2> hits{{-9, 0}};
            for (int i = 0; i < 8; ++i) {
                const dvec3 center = scene.objects[i].transform[3];
                const double away = glm::distance(p, dvec2(center));
                if (std::abs(away - 0.5) < 0.005) {
                    return std::nullopt;
                }
                hits.emplace_back(away < 0.5 ? center.z + std::sqrt(0.25 - (away * away)) : -99,
                                  (i + 1) / 10.0);
            }
            std::ranges::sort(hits, std::greater(), [](dvec2 hit) { return hit.x; });
            return hits[0].x - hits[1].x < 0.005 ? std::nullopt
                                                 : std::optional(dvec4(hits[0].y, 0, 0, 1));
        }));
}

TEST(Rendering, AnImageIsDecodedOnlyAsFinelyAsTheViewNeeds) {
    std::vector<int> levels;
    const Image image(
        {1024, 1024},
        [&](int level) {
            levels.push_back(level);
            const glm::ivec2 size = mipSize({1024, 1024}, level);
            return Picture{size, std::vector(static_cast<std::size_t>(size.x) * size.y, Rgba(255))};
        },
        {});
    Scene scene = flatScene({{Surface{Mesh(textured(quad(), image))}}}, 64);
    Renderer renderer;
    renderer.render(scene);
    renderer.render(scene);
    EXPECT_EQ(levels.back(), 4);
    scene.camera.zoom = 4;
    renderer.render(scene);
    EXPECT_THAT(levels, testing::ElementsAre(10, 4, 2));
}

TEST(Rendering, PickingFindsSurfacesAndWhereAVolumeTurnsOpaque) {
    Scene scene = flatScene({plain(quad({0, -1, 6}), glm::vec4(1)),
                             {Medium{volumeOf({9, 9, 9}, dvec3(1), [](dvec3) { return 1; }),
                                     {uniformFunction(dvec3(1), 0.5)}}}});
    Renderer renderer;
    const auto onSurface = renderer.pick(scene, {24, 8});
    ASSERT_TRUE(onSurface);
    EXPECT_EQ(onSurface->object, 0);
    EXPECT_EQ(onSurface->primitive, 1);
    EXPECT_LT(glm::distance(onSurface->position, {0.5, 0.5, 6}), 1e-6);
    const auto inVolume = renderer.pick(scene, {8, 16});
    ASSERT_TRUE(inVolume);
    EXPECT_EQ(inVolume->object, 1);
    EXPECT_LT(glm::distance(inVolume->position, {-0.5, 0, 3}), 0.25);
    scene.clipPlanes = {{1, 0, 0, 0}};
    EXPECT_FALSE(renderer.pick(scene, {8, 16}));
}

Camera fitted(const Scene& scene) {
    return Renderer().fittedCamera(scene);
}

dvec3 backOf(const Camera& camera) {
    return glm::normalize(*camera.position - *camera.focalPoint);
}

TEST(Cameras, TheDefaultIsTheUprightFront) {
    Scene scene{.objects = {{Surface{Mesh(sphere(8))}}}};
    EXPECT_LT(glm::distance(backOf(fitted(scene)), {0, 0, 1}), 1e-9);
    EXPECT_LT(glm::distance(*fitted(scene).viewUp, {0, 1, 0}), 1e-9);
    scene.objects.push_back({Medium{volumeOf({3, 3, 3}, dvec3(1), [](dvec3 p) { return p.x; })}});
    EXPECT_LT(glm::distance(backOf(fitted(scene)), {0, -1, 0}), 1e-9);
    scene.camera = {.azimuth = 90};
    EXPECT_LT(glm::distance(backOf(fitted(scene)), {1, 0, 0}), 1e-9);
    scene.camera = {.elevation = 90};
    EXPECT_LT(glm::distance(backOf(fitted(scene)), {0, 0, 1}), 1e-9);
    EXPECT_LT(glm::distance(*fitted(scene).viewUp, {0, 1, 0}), 1e-9);

    MeshData ground = quad({0, 0, 0}, {80, 0, 9}, {0, 60, 0});
    ground.origin = {500'000, 4'000'000, 100};
    EXPECT_EQ((Scene{.objects = {{Surface{Mesh(ground)}}}}).upDirection(), dvec3(0, 0, 1));
}

TEST(Cameras, TheDataFillsTheFrameWhateverItsShapeAndSize) {
    for (const dvec3 stretch :
         {dvec3(1), dvec3(1e-6), dvec3(9, 1, 1), dvec3(1, 1, 9), dvec3(1e6, 0.1, 1e6)}) {
        for (const bool orthographic : {false, true}) {
            const Scene scene{
                .objects = {{Surface{Mesh(sphere(16))}, "", glm::scale(glm::dmat4(1), stretch)}},
                .camera = {.orthographic = orthographic},
                .resolution = {80, 50},
                .transparent = true};
            const Picture picture = Renderer().render(scene);
            double reach = 0;
            for (int i = 0; i < 80 * 50; ++i) {
                const dvec2 p = glm::abs(flatPoint(picture, i % 80, i / 80)) / dvec2(1.6, 1);
                reach = std::max(reach, picture.pixels[i].a > 0 ? std::max(p.x, p.y) : 0);
            }
            EXPECT_THAT(reach, testing::AllOf(testing::Gt(0.85), testing::Lt(0.96)))
                << stretch.x << " " << stretch.z;
        }
    }
}

TEST(Rendering, ImpossibleScenesAreRefused) {
    const auto refuses = [](const std::function<void(Scene&)>& spoil) {
        Scene scene = flatScene({plain(quad(), glm::vec4(1))});
        spoil(scene);
        EXPECT_THROW(Renderer({.backend = Backend::Cpu}).render(scene), Error);
    };
    refuses([](Scene& scene) { scene.resolution = {16385, 1}; });
    refuses([](Scene& scene) { scene.camera.position = scene.camera.focalPoint; });
    refuses([](Scene& scene) { scene.camera.viewUp = dvec3(0, 0, 1); });
    refuses([](Scene& scene) { scene.objects[0].transform = glm::dmat4(0); });
    refuses([](Scene& scene) { scene.technique = Technique::Slices3d; });
    refuses([](Scene& scene) {
        surfaceOf(scene).layers = {{.images = {flatImage({})}, .sampling = Sampling{.uvSet = 1}}};
    });
    EXPECT_THROW(Mesh({.positions = {{0, 0, 0}}, .triangles = {{0, 0, 1}}}), Error);
    EXPECT_THROW(Volume({{2, 2, 2}, VoxelType::UInt8, std::vector<std::byte>(7)}), Error);
}

TEST(LargeVolumes, VoxelsBeyondFourBillionAreReached) {
    for (const int depth : {750, 1030}) {
        // Pages that are only read all share one page of zeros.
        const glm::ivec3 size(2048, 2048, depth);
        const std::size_t bytes = std::size_t{2048} * 2048 * depth;
        void* memory = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        ASSERT_NE(memory, MAP_FAILED);
        madvise(memory, bytes, MADV_HUGEPAGE);
        const std::shared_ptr<void> owner(memory,
                                          [bytes](void* address) { munmap(address, bytes); });
        const std::span voxels(static_cast<std::byte*>(memory), bytes);
        std::ranges::fill(voxels.last(std::size_t{3} * 2048 * 2048), std::byte{1});
        const TransferFunction function{
            {{{0, dvec3(1)}}}, {{{0.5, 0}, {0.5, 0.3}}}, {}, 1, {.enabled = false}};
        Scene scene =
            flatScene({{Medium{Volume({size, VoxelType::UInt8, {voxels, owner}}), {function}}}}, 9);
        scene.objects[0].transform = glm::translate(glm::dmat4(1), -dvec3(size) + 9.0);
        scene.samples = 2;
        EXPECT_TRUE(near(centerOf(Renderer({.backend = Backend::Cpu}).render(scene)),
                         {dvec3(1 - std::pow(0.7, 2.5)), 1}, 2))
            << depth;
    }
}

} // namespace
} // namespace lamina::test
