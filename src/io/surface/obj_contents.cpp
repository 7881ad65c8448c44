#include "io/surface/obj_contents.hpp"

#include "base/memory.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

#include <lamina/error.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cmath>

namespace lamina::io {
namespace {

constexpr std::array<std::string_view, 3> arrayNames{"vertex", "texture coordinate", "normal"};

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
    values.insert(values.end(), added.begin(), added.end());
}

/// OBJ colours run to 1, but some scanners write bytes.
std::vector<Rgba> toBytes(const std::vector<glm::vec3>& colors, std::size_t count) {
    const bool bytes =
        std::ranges::any_of(colors, [](glm::vec3 c) { return std::max({c.r, c.g, c.b}) >= 2; });
    std::vector<Rgba> result(count, Rgba(204, 204, 204, 255));
    for (std::size_t i = 0; i < colors.size(); ++i) {
        if (colors[i].r > -1 && !std::isnan(colors[i].g) && !std::isnan(colors[i].b)) {
            result[i] =
                Rgba(glm::clamp(colors[i] * (bytes ? 1.0F : 255.0F), 0.0F, 255.0F) + 0.5F, 255);
        }
    }
    return result;
}

} // namespace

std::uint32_t NameList::indexOf(std::string_view name) {
    auto known = indices_.find(name);
    if (known == indices_.end()) {
        known = indices_.emplace(name, names_.size()).first;
        names_.emplace_back(name);
    }
    return known->second;
}

void ObjContents::fail(const char* at, std::string_view cause) const {
    const std::string_view before(text_.begin(), at);
    const auto lines = std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
    throw Error(fmt::format("line {}: {}", lines + 1, cause));
}

std::size_t ObjContents::countOf(ObjArray array) const {
    return std::array{positions_.size(), uvs_.size(), normals_.size()}.at(array);
}

void ObjContents::appendIndices(ObjChunk::Indices& indices, ObjArray array,
                                std::size_t firstTriangle, double growth) {
    if (indices.corners.empty()) {
        return;
    }
    const auto before = static_cast<std::uint32_t>(countOf(array));
    if (before + indices.lowestRelative.index < 0) {
        fail(indices.lowestRelative.at,
             fmt::format("a face counts back past the first {}", arrayNames.at(array)));
    }
    if (indices.anyRelative) {
        anyRelative_.at(array) = true;
        for (std::uint32_t& index : std::span(&indices.corners[0].x, 3 * indices.corners.size())) {
            index = index >= ObjChunk::relative ? (index + before) & ~ObjChunk::relative : index;
        }
    }
    if (indices.highest.index > highest_.at(array).index) {
        highest_.at(array) = indices.highest;
    }
    corners_.at(array).resize(firstTriangle, glm::uvec3(ObjChunk::absent));
    appendAll(corners_.at(array), indices.corners, growth);
}

void ObjContents::extendRun(std::uint32_t endTriangle) {
    const std::uint32_t first = runs.empty() ? 0 : runs.back().first + runs.back().count;
    if (endTriangle > first) {
        runs.push_back({first, endTriangle - first, objects.indexOf(object_),
                        materials.indexOf(material_), groups.indexOf(group_)});
    }
}

void ObjContents::appendEvents(const ObjChunk& chunk, std::uint32_t firstTriangle) {
    for (const ObjChunk::Event& event : chunk.events) {
        extendRun(firstTriangle + event.triangle);
        switch (event.statement) {
        case ObjChunk::Statement::Material: material_ = event.text; break;
        case ObjChunk::Statement::Group: group_ = event.text; break;
        case ObjChunk::Statement::Object:
            object_ = event.text;
            group_ = {};
            break;
        case ObjChunk::Statement::Unread: unread.emplace(event.text); break;
        case ObjChunk::Statement::Library: break;
        }
    }
}

void ObjContents::append(ObjChunk& chunk, std::string_view piece) {
    if (chunk.fault.at != nullptr) {
        fail(chunk.fault.at, chunk.fault.cause);
    }
    const double growth =
        static_cast<double>(text_.end() - piece.end()) / static_cast<double>(piece.size() + 1);
    const std::size_t firstTriangle = corners_[ObjPositions].size();
    if (firstTriangle > ObjChunk::absent) {
        fail(piece.begin(), "there are too many faces");
    }
    for (const ObjArray array : {ObjPositions, ObjUvs, ObjNormals}) {
        appendIndices(chunk.indices.at(array), array, firstTriangle, growth);
    }
    for (Polygon& polygon : chunk.polygons) {
        polygon.firstTriangle += static_cast<std::uint32_t>(firstTriangle);
    }
    appendAll(polygons_, chunk.polygons, growth);
    appendEvents(chunk, static_cast<std::uint32_t>(firstTriangle));

    if (!chunk.colors.empty()) {
        colors_.resize(positions_.size(), glm::vec3(-1));
        appendAll(colors_, chunk.colors, growth);
    }
    if (positions_.empty()) {
        origin_ = chooseOrigin(chunk.positions);
    }
    makeRoom(positions_, chunk.positions.size(), growth);
    for (const glm::dvec3& position : chunk.positions) {
        positions_.emplace_back(position - origin_);
    }
    appendAll(uvs_, chunk.uvs, growth);
    appendAll(normals_, chunk.normals, growth);
}

void ObjContents::checkIndices() const {
    for (const ObjArray array : {ObjPositions, ObjUvs, ObjNormals}) {
        const ObjChunk::Reach& highest = highest_.at(array);
        if (highest.index > static_cast<std::int64_t>(countOf(array))) {
            fail(highest.at, fmt::format("a face uses {} {}, but the file has only {}",
                                         arrayNames.at(array), highest.index, countOf(array)));
        }
    }
    // OBJ states no counts. A file cut among its faces gives itself away by a last line without an
    // end, together with many vertices that no face has reached.
    const auto leftOver = [&](ObjArray array) {
        const std::size_t unused =
            countOf(array) - static_cast<std::size_t>(highest_.at(array).index);
        return !corners_.at(array).empty() && !anyRelative_.at(array) &&
               unused > 100 + (countOf(array) / 100);
    };
    if (text_.back() != '\n' && text_.back() != '\r' &&
        (leftOver(ObjPositions) || leftOver(ObjUvs))) {
        fail(text_.end(),
             "the file seems cut short: it ends inside a line, and no face uses its last "
             "vertices (if it is whole, end it with a line break)");
    }
}

/// Points absent indices at the place after the last value. Returns whether there were any.
bool ObjContents::fillAbsent(ObjArray array) {
    std::vector<glm::uvec3>& corners = corners_.at(array);
    if (corners.empty()) {
        return false;
    }
    corners.resize(corners_[ObjPositions].size(), glm::uvec3(ObjChunk::absent));
    const glm::uvec3 spare(countOf(array));
    std::atomic<bool> any = false;
    parallelRuns(corners.size(), 1 << 16, [&](std::size_t first, std::size_t end) {
        for (glm::uvec3& triangle : std::span(corners).subspan(first, end - first)) {
            if (triangle.x == ObjChunk::absent) {
                triangle = spare;
                any.store(true, std::memory_order_relaxed);
            }
        }
    });
    return any;
}

MeshData ObjContents::finish() {
    if (corners_[ObjPositions].empty()) {
        fail(text_.end(), positions_.empty()
                              ? "the file ends without any vertices or faces"
                              : "the file ends without any faces; it may be cut short");
    }
    checkIndices();
    extendRun(static_cast<std::uint32_t>(corners_[ObjPositions].size()));
    if (fillAbsent(ObjUvs)) {
        missingUv = uvs_.size();
        uvs_.emplace_back(0);
    }
    if (fillAbsent(ObjNormals)) {
        normals_.emplace_back(0);
    }
    recutConcave(polygons_, positions_,
                 std::array<std::span<glm::uvec3>, 3>{corners_[0], corners_[1], corners_[2]});

    MeshData mesh{.origin = origin_};
    if (!colors_.empty()) {
        mesh.colors.values = toBytes(colors_, positions_.size());
    }
    mesh.positions = std::move(positions_);
    mesh.triangles = std::move(corners_[ObjPositions]);
    if (!corners_[ObjUvs].empty()) {
        mesh.uvSets.push_back({std::move(uvs_), std::move(corners_[ObjUvs])});
    }
    if (!corners_[ObjNormals].empty()) {
        mesh.normals = {std::move(normals_), std::move(corners_[ObjNormals])};
    }
    return mesh;
}

} // namespace lamina::io
