#include "io/surface/obj_contents.hpp"

#include "base/parallel.hpp"
#include "base/text.hpp"
#include "io/text_file.hpp"

#include <lamina/error.hpp>

#include <algorithm>
#include <atomic>
#include <format>
#include <utility>

namespace lamina::io {
namespace {

constexpr std::array<std::string_view, 3> arrayNames{"vertex", "texture coordinate", "normal"};

/// OBJ colours run to 1, but some scanners write bytes.
std::vector<Rgba> toBytes(const std::vector<glm::vec3>& colors, std::size_t count) {
    const bool bytes =
        std::ranges::any_of(colors, [](glm::vec3 c) { return std::max({c.r, c.g, c.b}) >= 2; });
    std::vector<Rgba> result(count, plainGrey);
    for (std::size_t i = 0; i < colors.size(); ++i) {
        if (colors[i].r > -1) {
            result[i] = toRgba({colors[i], 255}, bytes ? 255 : 1);
        }
    }
    return result;
}

/// Whether the last two lines have as many words, and as many decimals in the last one.
bool lastLinesAreAlike(std::string_view text) {
    const auto takeShape = [&] {
        const std::size_t start = text.find_last_of("\r\n") + 1;
        const auto line = words(text.substr(start));
        text = trim(text.substr(0, start));
        return std::pair(line.size(), line.empty() ? 0 : decimalsOf(line.back()));
    };
    const auto last = takeShape();
    return last == takeShape();
}

/// MeshLab and others start with a comment such as "# Faces: 2000".
long long facesInComment(std::string_view text) {
    for (std::string_view head = text.substr(0, 2048); !head.empty();) {
        const std::string line = lowercase(takeLine(head));
        const auto label = line.find("faces:");
        if (line.starts_with('#') && label != std::string::npos) {
            return toInteger(line.substr(label + 6)).value_or(0);
        }
    }
    return 0;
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

std::size_t ObjContents::countOf(ObjArray array) const {
    return std::array{positions_.values.size(), uvs_.size(), normals_.size()}.at(array);
}

void ObjContents::appendIndices(ObjChunk::Indices& indices, ObjArray array,
                                std::size_t firstTriangle, double growth) {
    if (indices.corners.empty()) {
        return;
    }
    const auto before = static_cast<std::uint32_t>(countOf(array));
    if (before + indices.lowestRelative.index < 0) {
        failAt(text_, indices.lowestRelative.at,
               std::format("a face counts back past the first {}", arrayNames.at(array)));
    }
    if (indices.anyRelative) {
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
        failAt(text_, chunk.fault.at, chunk.fault.cause);
    }
    const double growth = growthAfter(piece, text_);
    const std::size_t firstTriangle = corners_[ObjPositions].size();
    if (firstTriangle > ObjChunk::absent) {
        failAt(text_, piece.begin(), "there are too many faces");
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
        colors_.resize(positions_.values.size(), glm::vec3(-1));
        appendAll(colors_, chunk.colors, growth);
    }
    positions_.append(chunk.positions, growth);
    appendAll(uvs_, chunk.uvs, growth);
    appendAll(normals_, chunk.normals, growth);
}

void ObjContents::checkIndices() const {
    for (const ObjArray array : {ObjPositions, ObjUvs, ObjNormals}) {
        const ObjChunk::Reach& highest = highest_.at(array);
        if (std::cmp_greater(highest.index, countOf(array))) {
            failAt(text_, highest.at,
                   std::format("a face uses {} {}, but the file has only {}", arrayNames.at(array),
                               highest.index, countOf(array)));
        }
    }
}

/// OBJ states no counts. A file cut among its faces gives itself away by many vertices that no face
/// has reached, together with a last line without an end or a comment that counts more faces.
void ObjContents::checkFacesAreWhole() const {
    const std::string_view unfinished = unfinishedLine(text_);
    if (unfinished.starts_with('v') && !corners_[ObjPositions].empty()) {
        failAt(text_, text_.end(), "the file is cut short inside a vertex");
    }
    const bool fewer = facesInComment(text_) > std::ssize(corners_[ObjPositions]);
    const auto leftOver = [&](ObjArray array) {
        std::vector<bool> unused(corners_.at(array).empty() ? 0 : countOf(array), true);
        for (const glm::uvec3& triangle : corners_.at(array)) {
            if (triangle.x != ObjChunk::absent) {
                unused[triangle.x] = unused[triangle.y] = unused[triangle.z] = false;
            }
        }
        return std::count(unused.begin(), unused.end(), true) > 20 + (std::ssize(unused) / 50);
    };
    if ((fewer || !unfinished.empty()) && (leftOver(ObjPositions) || leftOver(ObjUvs))) {
        failAt(text_, text_.end(),
               fewer ? "the file seems cut short: it has fewer faces than its comment says, and "
                       "many unused vertices"
                     : "the file seems cut short: it ends inside a line, and has many unused "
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

/// A mesh that was cut among its vertices looks like a point cloud, but for these signs.
void ObjContents::checkPointCloud() const {
    if (positions_.values.empty()) {
        failAt(text_, text_.end(), "the file ends without any vertices or faces");
    }
    if (!uvs_.empty() || !material_.empty() || facesInComment(text_) > 0 ||
        (!normals_.empty() && normals_.size() != positions_.values.size())) {
        failAt(text_, text_.end(), "the file ends without any faces; it seems cut short");
    }
    if (!unfinishedLine(text_).empty() && !lastLinesAreAlike(text_)) {
        failAt(
            text_, text_.end(),
            "the file seems cut short: it has no faces, and ends inside a line (if it is a whole "
            "point cloud, end it with a line break)");
    }
}

MeshData ObjContents::finish() {
    if (corners_[ObjPositions].empty()) {
        checkPointCloud();
    }
    checkIndices();
    checkFacesAreWhole();
    extendRun(static_cast<std::uint32_t>(corners_[ObjPositions].size()));
    if (fillAbsent(ObjUvs)) {
        missingUv = uvs_.size();
        uvs_.emplace_back(0);
    }
    if (fillAbsent(ObjNormals)) {
        normals_.emplace_back(0);
    }
    recutConcave(polygons_, positions_.values,
                 std::array<std::span<glm::uvec3>, 3>{corners_[0], corners_[1], corners_[2]});

    MeshData mesh{.origin = positions_.origin};
    if (!colors_.empty()) {
        mesh.colors.values = toBytes(colors_, positions_.values.size());
    }
    mesh.positions = std::move(positions_.values);
    mesh.triangles = std::move(corners_[ObjPositions]);
    if (!corners_[ObjUvs].empty()) {
        mesh.uvSets.push_back({std::move(uvs_), std::move(corners_[ObjUvs])});
    }
    if (!corners_[ObjNormals].empty() || mesh.isPointCloud()) {
        mesh.normals = {std::move(normals_), std::move(corners_[ObjNormals])};
    }
    return mesh;
}

} // namespace lamina::io
