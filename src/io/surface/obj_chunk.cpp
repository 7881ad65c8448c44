#include "io/surface/obj_chunk.hpp"

#include "base/number_scan.hpp"
#include "base/text.hpp"

#include <algorithm>
#include <utility>

namespace lamina::io {
namespace {

/// Thrown from deep in a line, and caught once for the chunk.
struct ObjFault : std::exception {
    explicit ObjFault(ObjChunk::Fault what) : fault(std::move(what)) {}
    ObjChunk::Fault fault;
};

class ObjParser {
public:
    ObjParser(std::string_view text, ObjChunk& chunk) : end_(text.end()), chunk_(&chunk) {}

    // The position is passed by value and returned, so that it stays in a register.
    void parse(const char* at) {
        while (at != end_) {
            const char second = end_ - at > 2 ? at[1] : '\0';
            if (*at == 'f' && second == ' ') {
                at = face(at + 1);
            } else if (*at == 'v' && second == ' ') {
                at = position(at + 1);
            } else if (*at == 'v' && second == 't' && at[2] == ' ') {
                at = uv(at + 2);
            } else if (isSpace(*at)) {
                ++at;
            } else {
                at = anyStatement(at);
            }
        }
    }

private:
    [[noreturn, gnu::cold]] static void fail(const char* at, std::string cause) {
        throw ObjFault({at, std::move(cause)});
    }

    [[noreturn, gnu::cold]] void failWord(const char* at, std::string_view expected) const {
        std::string_view rest(at, end_);
        const std::string_view word = takeWord(rest);
        const bool comma = word.contains(',');
        fail(at, excerpt(word) + " is not " + std::string(expected) +
                     (comma ? "; OBJ needs decimal points, not commas" : ""));
    }

    /// Moves to the statement's next word. False if it has none.
    [[gnu::always_inline]] bool nextWord(const char*& at) const {
        if (end_ - at > 1 && *at == ' ' && at[1] > '#' && at[1] != '\\') {
            ++at;
            return true;
        }
        for (; at != end_ && !isLineEnd(*at) && *at != '#'; ++at) {
            if (*at == '\\') {
                const char* after =
                    std::find_if(at + 1, end_, [](char c) { return c == '\n' || !isSpace(c); });
                if (after == end_ || *after != '\n') {
                    return true;
                }
                at = after;
            } else if (!isSpace(*at)) {
                return true;
            }
        }
        return false;
    }

    [[gnu::always_inline]] bool atWordEnd(const char* at) const {
        return at == end_ || isSpace(*at) || *at == '#' || *at == '\\';
    }

    /// Reads the rest of the statement into `values`, and counts its numbers, surplus ones too.
    template <std::size_t Size>
    [[gnu::always_inline]] std::size_t numbers(const char*& at, std::array<double, Size>& values,
                                               std::size_t fewest) const {
        std::size_t count = 0;
        while (nextWord(at)) {
            const char* word = at;
            double value = 0;
            if (!scanNumber(at, end_, value) || !atWordEnd(at)) {
                failWord(word, "a number");
            }
            if (count < Size) {
                values[count] = value;
            }
            ++count;
        }
        if (count < fewest) {
            fail(at, at == end_ ? "the file is cut short inside a vertex"
                                : "a vertex has too few numbers");
        }
        return count;
    }

    const char* position(const char* at) {
        std::array<double, 6> v{};
        if (numbers(at, v, 3) >= 6) {
            chunk_->colors.resize(chunk_->positions.size(), glm::vec3(-1));
            chunk_->colors.emplace_back(v[3], v[4], v[5]);
        }
        chunk_->positions.emplace_back(v[0], v[1], v[2]);
        return at;
    }

    const char* uv(const char* at) {
        std::array<double, 2> v{};
        numbers(at, v, 1);
        chunk_->uvs.emplace_back(v[0], v[1]);
        return at;
    }

    const char* normal(const char* at) {
        std::array<double, 3> v{};
        numbers(at, v, 3);
        chunk_->normals.emplace_back(v[0], v[1], v[2]);
        return at;
    }

    [[gnu::always_inline]] std::uint32_t index(const char*& at, ObjArray array) {
        const char* word = at;
        const char sign = at == end_ ? '\0' : *at;
        if (sign == '-' || sign == '+') [[unlikely]] {
            ++at;
        }
        std::uint32_t value = 0;
        if (!scanUnsigned(at, end_, value) || value - 1 >= 1U << 30) {
            failWord(word, "an index; they count from 1");
        }
        if (sign == '-') {
            return relativeIndex(value, word, array);
        }
        ObjChunk::Reach& highest = chunk_->indices[array].highest;
        if (std::cmp_greater(value, highest.index)) {
            highest = {value, word};
        }
        return value - 1;
    }

    std::uint32_t relativeIndex(std::uint32_t back, const char* word, ObjArray array) {
        const std::array counts{chunk_->positions.size(), chunk_->uvs.size(),
                                chunk_->normals.size()};
        const std::int64_t local = static_cast<std::int64_t>(counts.at(array)) - back;
        ObjChunk::Indices& indices = chunk_->indices[array];
        indices.anyRelative = true;
        if (local < indices.lowestRelative.index) {
            indices.lowestRelative = {local, word};
        }
        return static_cast<std::uint32_t>(local) | ObjChunk::relative;
    }

    /// Reads `v`, `v/vt`, `v//vn` or `v/vt/vn`.
    [[gnu::always_inline]] glm::uvec3 corner(const char*& at) {
        const char* word = at;
        glm::uvec3 result(index(at, ObjPositions), ObjChunk::absent, ObjChunk::absent);
        const auto takeSlash = [&] {
            const bool found = at != end_ && *at == '/';
            at += found ? 1 : 0;
            return found;
        };
        if (takeSlash()) {
            if (!atWordEnd(at) && *at != '/') {
                result.y = index(at, ObjUvs);
            }
            if (takeSlash() && !atWordEnd(at)) {
                result.z = index(at, ObjNormals);
            }
        }
        if (!atWordEnd(at)) {
            failWord(word, "a face corner");
        }
        return result;
    }

    [[gnu::always_inline]] void addTriangle(glm::uvec3 a, glm::uvec3 b, glm::uvec3 c) {
        auto& triangles = chunk_->indices[ObjPositions].corners;
        const auto addIndices = [&](ObjArray array) {
            if (a[array] != ObjChunk::absent) {
                auto& corners = chunk_->indices[array].corners;
                if (corners.size() != triangles.size()) {
                    corners.resize(triangles.size(), glm::uvec3(ObjChunk::absent));
                }
                corners.emplace_back(a[array], b[array], c[array]);
            }
        };
        addIndices(ObjUvs);
        addIndices(ObjNormals);
        triangles.emplace_back(a.x, b.x, c.x);
    }

    const char* face(const char* at) {
        const auto firstTriangle = triangleCount();
        const auto given = [](glm::uvec3 c) {
            return std::pair(c.y == ObjChunk::absent, c.z == ObjChunk::absent);
        };
        glm::uvec3 first(0);
        glm::uvec3 previous(0);
        std::uint32_t count = 0;
        for (; nextWord(at); ++count) {
            const glm::uvec3 next = corner(at);
            if (count == 0) {
                first = next;
            } else if (given(next) != given(first)) {
                fail(at, at == end_ ? "the file is cut short inside a face"
                                    : "the corners of a face give different kinds of index");
            } else if (count >= 2) {
                addTriangle(first, previous, next);
            }
            previous = next;
        }
        if (count < 3) {
            fail(at, at == end_ ? "the file is cut short inside a face"
                                : "a face has fewer than three corners");
        }
        if (count > 3) {
            chunk_->polygons.push_back({firstTriangle, count});
        }
        return at;
    }

    std::uint32_t triangleCount() const {
        return static_cast<std::uint32_t>(chunk_->indices[ObjPositions].corners.size());
    }

    const char* anyStatement(const char* at) {
        if (*at == '#') {
            return std::find_if(at, end_, isLineEnd);
        }
        const char* after = std::find_if(at, end_, isSpace);
        const std::string_view keyword(at, after);
        if (keyword == "vn") {
            return normal(after);
        }
        if (keyword == "v" || keyword == "vt") {
            return keyword == "v" ? position(after) : uv(after);
        }
        return keyword == "f" ? face(after) : namingStatement(keyword);
    }

    const char* namingStatement(std::string_view keyword) {
        using enum ObjChunk::Statement;
        const char* lineEnd = std::find_if(keyword.end(), end_, isLineEnd);
        const std::string_view text = trim({keyword.end(), lineEnd});
        const auto add = [&](ObjChunk::Statement statement, std::string_view words) {
            chunk_->events.push_back({statement, words, triangleCount()});
        };
        const auto isLetter = [](char c) {
            return ((c | 0x20) >= 'a' && (c | 0x20) <= 'z') || c == '_';
        };
        const std::string name = lowercase(keyword);
        if (name == "usemtl" || name == "mtllib") {
            add(name == "usemtl" ? Material : Library, text);
        } else if (keyword == "o" || keyword == "g") {
            add(keyword == "o" ? Object : Group, text);
        } else if (keyword == "s" || (keyword == "\x1A" && trim({lineEnd, end_}).empty())) {
            // Smoothing groups follow from the normals. DOS ends text with a control-Z.
        } else if (std::ranges::all_of(
                       keyword.substr(0, keyword.size() - (keyword == "curv2" ? 1 : 0)),
                       isLetter)) {
            if (keyword.end() == end_) {
                fail(end_, "the file is cut short inside a statement");
            }
            add(Unread, keyword);
            while (nextWord(lineEnd = keyword.end())) {
                keyword = {lineEnd, std::find_if(lineEnd, end_, isSpace)};
            }
        } else {
            fail(keyword.begin(), excerpt(keyword) + " is not an OBJ statement");
        }
        return lineEnd;
    }

    const char* end_;
    ObjChunk* chunk_;
};

} // namespace

void ObjChunk::parse(std::string_view text) {
    positions.clear();
    colors.clear();
    uvs.clear();
    normals.clear();
    for (Indices& array : indices) {
        array.corners.clear();
        array.highest = array.lowestRelative = {};
        array.anyRelative = false;
    }
    polygons.clear();
    events.clear();
    fault = {};
    try {
        ObjParser(text, *this).parse(text.begin());
    } catch (const ObjFault& error) {
        fault = error.fault;
    }
}

std::size_t nextObjStatement(std::string_view text, std::size_t offset) {
    if (offset == 0) {
        return 0;
    }
    for (auto end = text.find('\n', offset - 1); end != std::string_view::npos;
         end = text.find('\n', end + 1)) {
        const auto last =
            end == 0 ? std::string_view::npos : text.find_last_not_of(" \t\r", end - 1);
        if (last == std::string_view::npos || text[last] != '\\') {
            return end + 1;
        }
    }
    return text.size();
}

} // namespace lamina::io
