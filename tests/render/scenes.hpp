#pragma once

#include <lamina/lamina.hpp>

#include <gtest/gtest.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <map>
#include <random>

// Small scenes whose pictures are known, and ways to compare pictures.
namespace lamina::test {

using glm::dvec2;
using glm::dvec3;
using glm::dvec4;

/// Looks down -Z at the square from -1 to 1, with parallel rays, on black, without anti-aliasing.
Scene flatScene(std::vector<Object> objects, int side = 32);

/// The parallelogram from `corner` along `u` and `v`, over which the UVs run from 0 to 1.
MeshData quad(glm::vec3 corner = {-1, -1, 0}, glm::vec3 u = {2, 0, 0}, glm::vec3 v = {0, 2, 0});
/// A sphere with `rings` rows of faces, whose UVs are longitude and latitude.
MeshData sphere(int rings, float radius = 1);
MeshData textured(MeshData mesh, const Image& image, const Sampling& sampling = {});
/// An unlit surface of one colour.
Object plain(MeshData mesh, glm::vec4 color);
Surface& surfaceOf(Scene& scene, std::size_t object = 0);
Medium& mediumOf(Scene& scene, std::size_t object = 0);

/// `texel` is given x, and y from the bottom.
Image imageOf(glm::ivec2 size, const std::function<Rgba(int, int)>& texel);
Image flatImage(Rgba color);
Image noiseImage(glm::ivec2 size, std::mt19937& random);

/// A float volume that is centred on the origin. `value` is given world positions.
Volume volumeOf(glm::ivec3 size, dvec3 spacing, const std::function<double(dvec3)>& value);
/// Unshaded, with one colour and opacity for all values.
TransferFunction uniformFunction(dvec3 color, double opacity);

/// From 0 to 1.
dvec4 colorAt(const Picture& picture, int x, int y);
dvec4 centerOf(const Picture& picture);
/// Where a pixel's centre lies in a flat scene.
dvec2 flatPoint(const Picture& picture, int x, int y);

testing::AssertionResult near(dvec4 actual, dvec4 expected, double levels = 1.5);
/// Compares each pixel of a flat scene with `expected(point)`, unless that gives nothing.
testing::AssertionResult matches(const Picture& picture,
                                 const std::function<std::optional<dvec4>(dvec2)>& expected,
                                 double levels = 1.5);
testing::AssertionResult samePixels(const Picture& a, const Picture& b, double levels = 0);
double psnr(const Picture& a, const Picture& b);

} // namespace lamina::test
