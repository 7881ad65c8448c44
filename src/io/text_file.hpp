#pragma once

#include "io/file.hpp"

#include <functional>

// What the readers of text formats share.
namespace lamina::io {

/// The text after any UTF-8 byte order mark. Throws Error for UTF-16.
std::string_view plainText(const File& file);

/// Counted from 1.
std::ptrdiff_t lineOf(std::string_view text, const char* at);

/// Throws an Error that names the line of `text` in which `at` lies.
[[noreturn]] void failAt(std::string_view text, const char* at, std::string_view cause);

/// Says that the word at the start of `rest` is not a number, and why if that is plain.
std::string notANumber(std::string_view rest);

/// The character that ends the lines: LF, or CR if the start of the text has no LF.
char lineEndOf(std::string_view text);

/// The last line, if it has words but no line end.
std::string_view unfinishedLine(std::string_view text);

/// How many characters follow the point of a number.
inline std::size_t decimalsOf(std::string_view number) {
    return number.contains('.') ? number.size() - number.find('.') - 1 : 0;
}

/// Past any spaces and tabs.
[[gnu::always_inline]] inline const char* skipBlanks(const char* at, const char* end) {
    while (at != end && (*at == ' ' || *at == '\t')) {
        ++at;
    }
    return at;
}

/// Where the line at `at` ends, or else `end`.
inline const char* endOfLine(const char* at, const char* end, char lineEnd) {
    const std::string_view rest(at, end);
    return at + std::min(rest.find(lineEnd), rest.size());
}

/// A piece and what is parsed from it stay in a core's own cache.
inline constexpr std::size_t textPieceSize = 256 << 10;

/// Pieces to parse side by side. `nextStart(offset)` is the first place at or after `offset` where
/// one may start.
std::vector<std::string_view>
cutIntoPieces(std::string_view text, const std::function<std::size_t(std::size_t)>& nextStart);

/// Parses numbers between spaces, commas and `#` comments on all cores, and hands them to `take` in
/// order. Returns the first word that is no number, or null.
const char* scanNumberList(std::string_view text,
                           const std::function<void(std::span<const double>)>& take);

} // namespace lamina::io
