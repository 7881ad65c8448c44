#pragma once

#include "base/memory.hpp"

#include <lamina/mesh.hpp>

// Gathering a mesh's arrays from the pieces of a file.
namespace lamina::io {

/// Makes room for `added` values, and for `growth` times as many to follow. Room that is never
/// written costs no memory, and spares the copies of a growing vector.
template <class T> void makeRoom(std::vector<T>& values, std::size_t added, double growth) {
    if (values.size() + added > values.capacity()) {
        const auto expected = static_cast<std::size_t>(1.25 * growth * static_cast<double>(added));
        values.reserve((2 * values.size()) + added + expected);
        preferLargePages(values.data(), values.capacity() * sizeof(T));
    }
}

template <class T>
void appendAll(std::vector<T>& values, const std::vector<T>& added, double growth) {
    makeRoom(values, added.size(), growth);
    values.append_range(added);
}

/// How many times as much of `whole` follows its `piece`.
inline double growthAfter(std::string_view piece, std::string_view whole) {
    return static_cast<double>(whole.end() - piece.end()) / static_cast<double>(piece.size() + 1);
}

/// Floats around an origin that the first points decide, so that map coordinates keep their detail.
struct Positions {
    glm::dvec3 origin{0};
    std::vector<glm::vec3> values;

    void append(std::span<const glm::dvec3> points, double growth = 0);
};

/// Rounds channels that run to `full`. One that is not a number is black.
inline Rgba toRgba(glm::dvec4 color, double full = 1) {
    Rgba result;
    for (int c = 0; c < 4; ++c) {
        result[c] = color[c] > 0
                        ? static_cast<std::uint8_t>(std::min(color[c] * (255 / full) + 0.5, 255.0))
                        : 0;
    }
    return result;
}

/// For faces and vertices that have no colour where others do.
inline constexpr Rgba plainGrey(204, 204, 204, 255);

/// (0, 1, 2), (3, 4, 5) and so on.
Array<glm::uvec3> separateTriangles(std::size_t count);

/// Depth cameras write NaN where they saw nothing. A mesh with faces is left alone.
void dropUnmeasuredPoints(MeshData& cloud);

} // namespace lamina::io
