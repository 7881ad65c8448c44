#include "io/surface/stl_text.hpp"

#include "base/number_scan.hpp"
#include "base/text.hpp"
#include "io/surface/face_runs.hpp"
#include "io/surface/vertices.hpp"
#include "io/text_file.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace lamina::io {
namespace {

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
        while (!piece.empty()) {
            const std::string_view line = trim(piece.substr(0, piece.find(lineEnd)));
            piece = {line.end(), piece.end()};
            piece.remove_prefix(std::ranges::find_if_not(piece, isSpace) - piece.begin());
            if (startsWith(line, "vertex")) {
                parseVertex(line, whole);
            } else if (startsWith(line, "endfacet") || startsWith(line, "solid") ||
                       startsWith(line, "endsolid") || startsWith(line, "end solid")) {
                marks.push_back({line, vertices.size()});
            } else if (!startsWith(line, "facet") && !startsWith(line, "outer") &&
                       !startsWith(line, "end") && !startsWith(line, "color") && !line.empty() &&
                       line[0] != '#' && line != "\x1A") {
                failAt(whole, line.begin(),
                       excerpt(line) + " is not an STL statement" +
                           (piece.end() == whole.end() && piece.empty() ? "; the file is cut short"
                                                                        : ""));
            }
        }
    }

    /// In either letter case.
    static bool startsWith(std::string_view line, std::string_view keyword) {
        return std::ranges::equal(line.substr(0, keyword.size()), keyword,
                                  [](char a, char b) { return (a | 0x20) == b; });
    }

private:
    void parseVertex(std::string_view line, std::string_view whole) {
        const char* at = line.begin() + std::string_view("vertex").size();
        glm::dvec3& vertex = vertices.emplace_back();
        for (int axis = 0; axis < 3; ++axis) {
            const char* word = at = std::find_if_not(at, line.end(), isSpace);
            if (at == line.end() || !scanNumber(at, whole.end(), vertex[axis]) ||
                (at != line.end() && !isSpace(*at))) {
                failAt(whole, word, notANumber({word, line.end()}));
            }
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
            const bool endsFacet = TextPiece::startsWith(line, "endfacet");
            if (corners != (endsFacet ? 3 : 0)) {
                failAt(text_, line.begin(),
                       endsFacet ? fmt::format("a facet has {} vertices, not 3", corners)
                                 : "a facet has no end");
            }
            if (endsFacet) {
                addFacet();
            } else if (TextPiece::startsWith(line, "solid")) {
                names_.emplace_back(trim(line.substr(5)));
            }
            ended_ = !endsFacet && !TextPiece::startsWith(line, "solid");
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
