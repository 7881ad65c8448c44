#include "base/text.hpp"

#include "base/number_scan.hpp"

#include <algorithm>
#include <charconv>

namespace lamina {

std::string lowercase(std::string_view text) {
    std::string result(text);
    for (char& c : result) {
        c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
    }
    return result;
}

std::string_view trim(std::string_view text) {
    while (!text.empty() && isSpace(text.front())) {
        text.remove_prefix(1);
    }
    while (!text.empty() && isSpace(text.back())) {
        text.remove_suffix(1);
    }
    return text;
}

std::string_view withoutByteOrderMark(std::string_view text) {
    return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string_view takeLine(std::string_view& text) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    return line;
}

std::string_view takeWord(std::string_view& text) {
    const char* first = std::ranges::find_if_not(text, isSpace);
    const char* end = std::find_if(first, text.end(), isSpace);
    text = {end, text.end()};
    return {first, end};
}

std::vector<std::string_view> words(std::string_view text) {
    std::vector<std::string_view> result;
    for (auto word = takeWord(text); !word.empty(); word = takeWord(text)) {
        result.push_back(word);
    }
    return result;
}

bool isAmong(std::string_view word, std::string_view list) {
    for (auto entry = takeWord(list); !entry.empty(); entry = takeWord(list)) {
        if (entry == word) {
            return true;
        }
    }
    return false;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> result;
    for (auto end = text.find(separator); end != std::string_view::npos;
         end = text.find(separator)) {
        result.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    result.push_back(text);
    return result;
}

std::string excerpt(std::string_view text) {
    constexpr std::size_t longest = 40;
    std::string result = "'";
    return result.append(text.substr(0, longest)).append(text.size() > longest ? "...'" : "'");
}

std::optional<double> toNumber(std::string_view text) {
    text = trim(text);
    const char* at = text.begin();
    double value = 0;
    return scanNumber(at, text.end(), value) && at == text.end() ? std::optional(value)
                                                                 : std::nullopt;
}

std::optional<long long> toInteger(std::string_view text) {
    text = trim(text);
    text.remove_prefix(text.starts_with('+') ? 1 : 0);
    long long value = 0;
    const auto [end, error] = std::from_chars(text.begin(), text.end(), value);
    return error == std::errc() && end == text.end() ? std::optional(value) : std::nullopt;
}

} // namespace lamina
