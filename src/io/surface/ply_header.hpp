#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <utility>

#include <string>
#include <string_view>
#include <vector>

namespace lamina::io {

enum class PlyType : std::uint8_t {
    Int8,
    UInt8,
    Int16,
    UInt16,
    Int32,
    UInt32,
    Float,
    Double,
    Int64,
    UInt64
};

inline std::size_t sizeOf(PlyType type) {
    constexpr std::array<std::uint8_t, 10> sizes{1, 1, 2, 2, 4, 4, 4, 8, 8, 8};
    return sizes[std::to_underlying(type)];
}

struct PlyProperty {
    std::string name;
    PlyType type;
    /// Only a list has one.
    std::optional<PlyType> countType;
};

struct PlyElement {
    std::string name;
    std::size_t count = 0;
    std::vector<PlyProperty> properties = {};
};

/// The text before a PLY file's data. Names of elements and properties are in lower case.
struct PlyHeader {
    enum class Encoding { Text, LittleEndian, BigEndian };

    explicit PlyHeader(std::string_view file);

    Encoding encoding = Encoding::Text;
    std::vector<PlyElement> elements;
    /// From the `comment TextureFile` lines.
    std::vector<std::string> textures;
    /// Where the data starts.
    std::size_t length = 0;
};

} // namespace lamina::io
