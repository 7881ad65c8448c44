#include "render/scenes.hpp"

#include <cmath>
#include <format>
#include <numbers>

namespace lamina::test {

Scene flatScene(std::vector<Object> objects, int side) {
    constexpr double distance = 50;
    return {.objects = std::move(objects),
            .camera = {.position = dvec3(0, 0, distance),
                       .focalPoint = dvec3(0),
                       .viewUp = dvec3(0, 1, 0),
                       .viewAngle = glm::degrees(2 * std::atan(1 / distance)),
                       .orthographic = true},
            .resolution = {side, side},
            .background = glm::vec3(0),
            .antiAliasing = AntiAliasing::None};
}

MeshData quad(glm::vec3 corner, glm::vec3 u, glm::vec3 v) {
    return {.positions = {corner, corner + u, corner + u + v, corner + v},
            .triangles = {{0, 1, 2}, {0, 2, 3}},
            .uvSets = {{.values = {{0, 0}, {1, 0}, {1, 1}, {0, 1}}}}};
}

MeshData sphere(int rings, float radius) {
    std::vector<glm::vec3> positions;
    std::vector<glm::vec2> uvs;
    std::vector<glm::uvec3> triangles;
    const int columns = (2 * rings) + 1;
    for (int row = 0; row <= rings; ++row) {
        for (int column = 0; column < columns; ++column) {
            const dvec2 angles =
                std::numbers::pi * dvec2(column % (2 * rings), row) / static_cast<double>(rings);
            const double ring = row % rings == 0 ? 0 : std::sin(angles.y);
            positions.emplace_back(
                dvec3(ring * std::sin(angles.x), -std::cos(angles.y), ring * std::cos(angles.x)) *
                double{radius});
            uvs.push_back(glm::vec2(column, row) / glm::vec2(2 * rings, rings));
            if (const int at = (row * columns) + column; row > 0 && column > 0) {
                triangles.insert(triangles.end(), {{at - columns - 1, at - columns, at},
                                                   {at - columns - 1, at, at - 1}});
            }
        }
    }
    return {.positions = positions, .triangles = triangles, .uvSets = {{uvs}}};
}

MeshData textured(MeshData mesh, const Image& image, const Sampling& sampling) {
    mesh.materials = {{.colorMap = Texture{image, sampling}}};
    return mesh;
}

Object plain(MeshData mesh, glm::vec4 color) {
    return {Surface{.mesh = Mesh(std::move(mesh)), .color = color, .lighting = Lighting::Off}};
}

Surface& surfaceOf(Scene& scene, std::size_t object) {
    return std::get<Surface>(scene.objects[object].content);
}

Medium& mediumOf(Scene& scene, std::size_t object) {
    return std::get<Medium>(scene.objects[object].content);
}

Image imageOf(glm::ivec2 size, const std::function<Rgba(int, int)>& texel) {
    std::vector<Rgba> pixels;
    for (int y = size.y - 1; y >= 0; --y) {
        for (int x = 0; x < size.x; ++x) {
            pixels.push_back(texel(x, y));
        }
    }
    return Picture{size, pixels};
}

Image flatImage(Rgba color) {
    return imageOf({2, 2}, [=](int, int) { return color; });
}

Image noiseImage(glm::ivec2 size, std::mt19937& random) {
    return imageOf(
        size, [&](int, int) { return std::bit_cast<Rgba>(static_cast<std::uint32_t>(random())); });
}

Volume volumeOf(glm::ivec3 size, dvec3 spacing, const std::function<double(dvec3)>& value) {
    const dvec3 origin = -spacing * dvec3(size - 1) / 2.0;
    std::vector<float> voxels;
    for (int z = 0; z < size.z; ++z) {
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                voxels.push_back(static_cast<float>(value(origin + spacing * dvec3(x, y, z))));
            }
        }
    }
    return Volume(
        {size,
         VoxelType::Float32,
         Array<float>(voxels).bytes(),
         {{spacing.x, 0, 0, 0}, {0, spacing.y, 0, 0}, {0, 0, spacing.z, 0}, {origin, 1}}});
}

TransferFunction uniformFunction(dvec3 color, double opacity) {
    return {.color = {{{0, color}}}, .opacity = {{{0, opacity}}}, .shading = {.enabled = false}};
}

dvec4 colorAt(const Picture& picture, int x, int y) {
    return dvec4(picture.at(x, y)) / 255.0;
}

dvec4 centerOf(const Picture& picture) {
    return colorAt(picture, picture.size.x / 2, picture.size.y / 2);
}

dvec2 flatPoint(const Picture& picture, int x, int y) {
    return dvec2((2 * x) + 1 - picture.size.x, picture.size.y - (2 * y) - 1) /
           static_cast<double>(picture.size.y);
}

testing::AssertionResult near(dvec4 actual, dvec4 expected, double levels) {
    if (glm::all(glm::lessThanEqual(glm::abs(actual - expected), dvec4(levels / 255)))) {
        return testing::AssertionSuccess();
    }
    const auto text = [](dvec4 c) {
        return std::format("({:.1f}, {:.1f}, {:.1f}, {:.1f})", 255 * c.r, 255 * c.g, 255 * c.b,
                           255 * c.a);
    };
    return testing::AssertionFailure() << text(actual) << " should be " << text(expected);
}

testing::AssertionResult matches(const Picture& picture,
                                 const std::function<std::optional<dvec4>(dvec2)>& expected,
                                 double levels) {
    int compared = 0;
    for (int y = 0; y < picture.size.y; ++y) {
        for (int x = 0; x < picture.size.x; ++x) {
            if (const auto wanted = expected(flatPoint(picture, x, y))) {
                ++compared;
                if (auto result = near(colorAt(picture, x, y), *wanted, levels); !result) {
                    return result << " at pixel " << x << ", " << y;
                }
            }
        }
    }
    return compared > 0 ? testing::AssertionSuccess()
                        : testing::AssertionFailure() << "no pixel was compared";
}

testing::AssertionResult samePixels(const Picture& a, const Picture& b, double levels) {
    if (a.size != b.size) {
        return testing::AssertionFailure() << "the sizes differ";
    }
    std::size_t next = 0;
    return matches(a, [&](dvec2) { return dvec4(b.pixels[next++]) / 255.0; }, levels + 1e-6);
}

double psnr(const Picture& a, const Picture& b) {
    double sum = 1e-9;
    for (std::size_t i = 0; i < a.pixels.size(); ++i) {
        const dvec3 difference = dvec3(a.pixels[i]) - dvec3(b.pixels[i]);
        sum += glm::dot(difference, difference);
    }
    return 10 * std::log10(255.0 * 255 * 3 * static_cast<double>(a.pixels.size()) / sum);
}

} // namespace lamina::test
