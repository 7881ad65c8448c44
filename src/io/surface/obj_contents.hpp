#pragma once

#include "io/surface/face_runs.hpp"
#include "io/surface/obj_chunk.hpp"
#include "io/surface/vertices.hpp"

#include <map>
#include <set>

namespace lamina::io {

/// Names in the order of their first use.
class NameList {
public:
    std::uint32_t indexOf(std::string_view name);
    const std::vector<std::string>& names() const { return names_; }

private:
    std::map<std::string, std::uint32_t, std::less<>> indices_;
    std::vector<std::string> names_;
};

/// An OBJ file's chunks, joined in order.
class ObjContents {
public:
    explicit ObjContents(std::string_view text) : text_(text) {}

    /// `piece` is the text that the chunk was parsed from.
    void append(ObjChunk& chunk, std::string_view piece);
    /// Checks the indices, and gives up the arrays as a mesh without materials. Faces without
    /// texture coordinates have `missingUv` in their place.
    MeshData finish();

    /// The name in the last `o` statement.
    std::string_view lastObject() const { return object_; }

    std::vector<FaceRun> runs;
    NameList objects;
    NameList materials;
    NameList groups;
    /// The kinds of statement that were passed over.
    std::set<std::string> unread;
    std::optional<std::uint32_t> missingUv;

private:
    void appendIndices(ObjChunk::Indices& indices, ObjArray array, std::size_t firstTriangle,
                       double growth);
    void appendEvents(const ObjChunk& chunk, std::uint32_t firstTriangle);
    void extendRun(std::uint32_t endTriangle);
    std::size_t countOf(ObjArray array) const;
    void checkIndices() const;
    void checkFacesAreWhole() const;
    void checkPointCloud() const;
    bool fillAbsent(ObjArray array);

    std::string_view text_;
    Positions positions_;
    std::vector<glm::vec3> colors_;
    std::vector<glm::vec2> uvs_;
    std::vector<glm::vec3> normals_;
    std::array<std::vector<glm::uvec3>, 3> corners_;
    std::array<ObjChunk::Reach, 3> highest_;
    std::vector<Polygon> polygons_;
    std::string_view object_;
    std::string_view material_;
    std::string_view group_;
};

} // namespace lamina::io
