#pragma once

#include "io/surface/polygon.hpp"

#include <array>
#include <string>
#include <string_view>

namespace lamina::io {

/// The three kinds of vertex data that a face corner can name.
enum ObjArray : std::uint8_t { ObjPositions, ObjUvs, ObjNormals };

/// What one piece of an OBJ file holds. Pieces are parsed apart, so it knows nothing of the others.
struct ObjChunk {
    /// An index that the corner did not give.
    static constexpr std::uint32_t absent = 0x7FFFFFFF;
    /// Marks an index whose other 31 bits are signed and count from this chunk's first vertex.
    static constexpr std::uint32_t relative = 0x80000000;

    enum class Statement { Library, Material, Object, Group, Unread };
    struct Event {
        Statement statement;
        std::string_view text;
        /// How many of this chunk's triangles came before it.
        std::uint32_t triangle;
    };
    /// The index that reaches furthest one way, and where it is written.
    struct Reach {
        std::int64_t index = 0;
        const char* at = nullptr;
    };
    struct Indices {
        /// May end early, where the last faces give none.
        std::vector<glm::uvec3> corners;
        /// Counted from 1.
        Reach highest;
        /// Counted from this chunk's first vertex.
        Reach lowestRelative;
        bool anyRelative = false;
    };
    struct Fault {
        const char* at = nullptr;
        std::string cause;
    };

    std::vector<glm::dvec3> positions;
    /// May end early. Negative where a vertex has none.
    std::vector<glm::vec3> colors;
    std::vector<glm::vec2> uvs;
    std::vector<glm::vec3> normals;
    std::array<Indices, 3> indices;
    std::vector<Polygon> polygons;
    std::vector<Event> events;
    /// Parsing ends at the first fault.
    Fault fault;

    /// Replaces the contents with those of `text`, which is whole lines. Storage is reused.
    void parse(std::string_view text);
};

/// The first place at or after `offset` where a statement starts.
std::size_t nextObjStatement(std::string_view text, std::size_t offset);

} // namespace lamina::io
