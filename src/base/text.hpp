#pragma once

#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

// Small helpers for headers and names. They know ASCII only and ignore the locale.
namespace lamina {

inline bool isSpace(char c) {
    return c == ' ' || (c >= '\t' && c <= '\r');
}

inline bool isLineEnd(char c) {
    return c == '\n' || c == '\r';
}

inline bool isDigit(char c) {
    return c >= '0' && c <= '9';
}

std::string lowercase(std::string_view text);
std::string_view trim(std::string_view text);
std::string_view withoutByteOrderMark(std::string_view text);

/// Removes the first line from `text` and returns it without its LF, CRLF or CR.
std::string_view takeLine(std::string_view& text);
/// Removes the first word from `text`, with the space before it, and returns it.
std::string_view takeWord(std::string_view& text);
std::vector<std::string_view> words(std::string_view text);
/// Whether `word` is one of the words of `list`.
bool isAmong(std::string_view word, std::string_view list);
/// The pieces between separators, empty ones too.
std::vector<std::string_view> split(std::string_view text, char separator);
template <std::ranges::input_range Texts>
std::string join(const Texts& texts, std::string_view separator) {
    return texts | std::views::join_with(separator) | std::ranges::to<std::string>();
}

/// `text` in quotes for a message, shortened if it is long.
std::string excerpt(std::string_view text);

/// The number that is all of `text`, spaces aside.
std::optional<double> toNumber(std::string_view text);
std::optional<long long> toInteger(std::string_view text);

} // namespace lamina
