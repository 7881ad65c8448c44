#include "io/surface/stl_text.hpp"

#include "base/number_scan.hpp"
#include "base/text.hpp"
#include "io/surface/face_runs.hpp"
#include "io/surface/vertices.hpp"
#include "io/text_file.hpp"

#include <algorithm>
#include <format>

namespace lamina::io {
namespace {

/// In either letter case. `keyword` is known where this is inlined, so it costs a few comparisons.
[[gnu::always_inline]] inline bool startsWith(std::string_view line, std::string_view keyword) {
    if (line.size() < keyword.size()) {
        return false;
    }
    for (std::size_t i = 0; i < keyword.size(); ++i) {
        if ((line[i] | 0x20) != keyword[i]) {
            return false;
        }
    }
    return true;
}

/// What some whole lines of a text file hold. A facet may begin in one piece and end in the next.
struct TextPiece {
    /// A `solid`, `endsolid` or `endfacet` line.
    struct Mark {
        std::string_view line;
        std::size_t verticesBefore;
    };
    std::vector<glm::dvec3> vertices;
    std::vector<Mark> marks;

    void parse(std::string_view piece, std::string_view whole, char lineEnd) {
        vertices.clear();
        marks.clear();
        const char* end = piece.end();
        for (const char* at = piece.begin(); at != end;) {
            if (isSpace(*at)) {
                ++at;
            } else if (startsWith({at, end}, "vertex")) {
                at = parseVertex(at + std::string_view("vertex").size(), whole, lineEnd);
            } else {
                const std::string_view line(at, endOfLine(at, end, lineEnd));
                parseOther(line, whole);
                at = line.end();
            }
        }
    }

private:
    /// Returns the end of its line.
    const char* parseVertex(const char* at, std::string_view whole, char lineEnd) {
        const char* end = whole.end();
        glm::dvec3& vertex = vertices.emplace_back();
        for (double& coordinate : std::span(&vertex.x, 3)) {
            const char* word = at = skipBlanks(at, end);
            if (!scanNumber(at, end, coordinate) || (at != end && !isSpace(*at))) {
                failAt(whole, word, notANumber({word, endOfLine(word, end, lineEnd)}));
            }
        }
        return at != end && *at == lineEnd ? at : endOfLine(at, end, lineEnd);
    }

    void parseOther(std::string_view line, std::string_view whole) {
        if (startsWith(line, "facet") || startsWith(line, "outer")) {
            return;
        }
        if (startsWith(line, "endfacet") || startsWith(line, "solid") ||
            startsWith(line, "endsolid") || startsWith(line, "end solid")) {
            marks.push_back({line, vertices.size()});
        } else if (!startsWith(line, "end") && !startsWith(line, "color") && line[0] != '#' &&
                   trim(line) != "\x1A") {
            const bool last = trim({line.end(), whole.end()}).empty();
            failAt(whole, line.begin(),
                   excerpt(trim(line)) + " is not an STL statement" +
                       (last ? "; the file is cut short" : ""));
        }
    }
};

/// The solids of a text file, joined from its pieces in order.
class TextSolids {
public:
    explicit TextSolids(std::string_view text) : text_(text) {}

    void append(const TextPiece& piece, double growth) {
        for (const auto& [line, verticesBefore] : piece.marks) {
            const std::size_t corners = positions_.values.size() + verticesBefore - (3 * facets_);
            const bool endsFacet = startsWith(line, "endfacet");
            if (corners != (endsFacet ? 3U : 0U)) {
                failAt(text_, line.begin(),
                       endsFacet ? std::format("a facet has {} vertices, not 3", corners)
                                 : "a facet has no end");
            }
            if (endsFacet) {
                addFacet();
            } else if (startsWith(line, "solid")) {
                names_.emplace_back(trim(line.substr(5)));
            }
            ended_ = !endsFacet && !startsWith(line, "solid");
        }
        positions_.append(piece.vertices, growth);
    }

    std::vector<Object> finish() {
        if (!ended_ || positions_.values.size() != 3 * facets_) {
            failAt(text_, text_.end(), "the file is cut short: it does not end with 'endsolid'");
        }
        if (facets_ == 0) {
            throw Error("it has no triangles");
        }
        // A lone solid is mostly named after the program that wrote it.
        if (runs_.size() == 1) {
            names_[runs_[0].object].clear();
        }
        return splitIntoObjects({.origin = positions_.origin,
                                 .positions = std::move(positions_.values),
                                 .triangles = separateTriangles(facets_),
                                 .materials = {Material{}}},
                                runs_, names_, std::array<std::string, 1>{});
    }

private:
    void addFacet() {
        const auto object = static_cast<std::uint32_t>(names_.size() - 1);
        if (runs_.empty() || runs_.back().object != object) {
            runs_.push_back({.first = static_cast<std::uint32_t>(facets_), .object = object});
        }
        ++runs_.back().count;
        ++facets_;
    }

    std::string_view text_;
    Positions positions_;
    std::size_t facets_ = 0;
    std::vector<FaceRun> runs_;
    std::vector<std::string> names_{""};
    bool ended_ = false;
};

} // namespace

std::vector<Object> readTextStl(std::string_view text, const Reading& reading) {
    const char lineEnd = lineEndOf(text);
    const auto pieces = cutIntoPieces(
        text, [&](std::size_t at) { return std::min(text.find(lineEnd, at), text.size()); });
    std::vector<TextPiece> slots(3 * threadCount());
    TextSolids solids(text);
    const auto parse = [&](std::size_t piece, std::size_t slot) {
        slots[slot].parse(pieces[piece], text, lineEnd);
    };
    const auto join = [&](std::size_t piece, std::size_t slot) {
        solids.append(slots[slot], growthAfter(pieces[piece], text));
        releasePages(std::as_bytes(std::span(pieces[piece])));
        reading.progress(static_cast<double>(piece) / static_cast<double>(pieces.size()));
    };
    parallelOrdered(pieces.size(), slots.size(), parse, join);
    return solids.finish();
}

} // namespace lamina::io
