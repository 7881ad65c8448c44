#pragma once

#include "support/folder.hpp"

#include <lamina/io.hpp>

#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <bit>
#include <random>

namespace lamina::test {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using Path = std::filesystem::path;

inline constexpr Rgba red(255, 0, 0, 255);
inline constexpr Rgba green(0, 255, 0, 255);
inline constexpr Rgba blue(0, 0, 255, 255);

inline const std::string eight = "\1\2\3\4\5\6\7\10";
inline const std::vector<double> oneToEight{1, 2, 3, 4, 5, 6, 7, 8};

/// A triangle as it will be drawn, however its file stored it.
struct Face {
    std::array<glm::dvec3, 3> positions{};
    std::array<glm::vec2, 3> uvs{};
    /// The first texel of its colour map, or zero.
    Rgba texel{0};
    std::array<Rgba, 3> colors{};

    bool operator==(const Face&) const = default;
    friend std::ostream& operator<<(std::ostream& out, const Face& face);
};

/// In an order that depends on the positions alone.
std::vector<Face> sorted(std::vector<Face> faces);
std::vector<Face> facesOf(const std::vector<Object>& objects);
double areaOf(const std::vector<Face>& faces);
const MeshData& meshOf(const Object& object);
/// The real values, x fastest.
std::vector<double> valuesOf(const Volume& volume);
/// Compares a volume's three voxel edges and its origin with twelve numbers.
testing::AssertionResult isPlaced(const Volume& volume, const std::array<double, 12>& expected);
testing::AssertionResult isNear(const Box& box, glm::dvec3 low, glm::dvec3 high);

/// A random mesh with three atlases: red, green and blue. Its numbers are exact in every format.
struct RandomMesh {
    RandomMesh(unsigned seed, std::size_t triangleCount);
    std::vector<Face> faces(bool textured = true) const;

    std::vector<glm::vec3> positions;
    std::vector<glm::vec2> uvs;
    std::vector<glm::uvec3> triangles;
    std::vector<glm::uvec3> uvCorners;
    std::vector<unsigned> atlases;
};

/// A random volume of a random scalar type.
struct RandomVolume {
    explicit RandomVolume(unsigned seed);
    std::string bytes(std::endian order = std::endian::little) const;
    std::string text() const;

    glm::ivec3 size;
    VoxelType type;
    std::vector<double> values;
};

template <class T>
std::string bytesOf(const std::vector<T>& values, std::endian order = std::endian::little) {
    std::string bytes;
    for (const T& value : values) {
        bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
        if (order == std::endian::big) {
            std::reverse(bytes.end() - sizeof value, bytes.end());
        }
    }
    return bytes;
}

std::string replaced(std::string text, std::string_view from, std::string_view to);
std::string gzipped(std::string_view data, int level = 1);
std::string zlibPacked(std::string_view data);
/// `format` is one of libpng's PNG_FORMAT values.
std::string pngFile(glm::ivec2 size, unsigned format, const void* pixels,
                    const std::vector<Rgba>& palette = {});
std::string pngFile(Rgba color);

/// Writes files into a fresh folder and opens them as a user of the library does.
class ReaderTest : public testing::Test {
protected:
    Path write(const Path& name, std::string_view contents);
    /// Writes 0.png, 1.png and 2.png in red, green and blue.
    void writeAtlases();

    std::vector<Object> open(const Path& name);
    std::vector<Face> faces(const Path& name) { return facesOf(open(name)); }
    MeshData mesh(const Path& name) { return meshOf(open(name).at(0)); }
    Volume volume(const Path& name) { return std::get<Medium>(open(name).at(0).content).volume; }
    std::vector<double> values(const Path& name) { return valuesOf(volume(name)); }
    Box bounds(const Path& name) { return Scene{open(name)}.bounds(); }
    /// The message with which the file is refused, or "opened".
    std::string refusal(const Path& name);
    /// Expects each beginning of `contents` that lacks more than `slack` bytes to be refused.
    void expectCutsRefused(const Path& name, std::string_view contents, std::size_t slack = 0);

    Folder folder;
    ReadOptions options;
    /// Those of the last file.
    std::vector<std::string> warnings;
};

} // namespace lamina::test
