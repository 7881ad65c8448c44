#include "io/text_file.hpp"

#include "base/number_scan.hpp"
#include "base/parallel.hpp"
#include "base/text.hpp"

#include <lamina/error.hpp>

#include <algorithm>
#include <charconv>
#include <format>

namespace lamina::io {
namespace {

bool isSeparator(char c) {
    return isSpace(c) || c == ',';
}

/// For the words that are not plain decimals: whole numbers in hexadecimal, or a fault.
bool scanHexadecimal(const char*& at, const char* end, double& value) {
    if (end - at < 3 || at[0] != '0' || (at[1] | 0x20) != 'x') {
        return false;
    }
    std::uint32_t bits = 0;
    const auto [next, error] = std::from_chars(at + 2, end, bits, 16);
    value = bits;
    at = next;
    return error == std::errc();
}

struct NumberPiece {
    std::vector<double> numbers;
    const char* fault = nullptr;

    void parse(std::string_view text) {
        numbers.clear();
        fault = nullptr;
        const char* end = text.end();
        const auto endsWord = [&](const char* at) {
            return at == end || isSeparator(*at) || *at == '#';
        };
        for (const char* at = text.begin(); at != end;) {
            if (isSeparator(*at)) {
                ++at;
            } else if (*at == '#') {
                at = std::find_if(at, end, isLineEnd);
            } else {
                const char* word = at;
                double value = 0;
                bool whole = scanNumber(at, end, value) && endsWord(at);
                if (!whole) {
                    at = word;
                    whole = scanHexadecimal(at, end, value) && endsWord(at);
                }
                if (!whole) {
                    fault = word;
                    return;
                }
                numbers.push_back(value);
            }
        }
    }
};

} // namespace

std::string_view plainText(const File& file) {
    if (file.text().starts_with("\xFF\xFE") || file.text().starts_with("\xFE\xFF")) {
        throw Error("the file is UTF-16 text; save it as UTF-8");
    }
    return withoutByteOrderMark(file.text());
}

std::ptrdiff_t lineOf(std::string_view text, const char* at) {
    const std::string_view before(text.begin(), at);
    return 1 + std::max(std::ranges::count(before, '\n'), std::ranges::count(before, '\r'));
}

void failAt(std::string_view text, const char* at, std::string_view cause) {
    throw Error(std::format("line {}: {}", lineOf(text, at), cause));
}

std::string notANumber(std::string_view rest) {
    const std::string_view word = takeWord(rest);
    if (word.empty()) {
        return "a number is missing; the file may be cut short";
    }
    const bool comma = word.contains(',');
    return excerpt(word) + " is not a number" +
           (comma ? "; it needs a decimal point, not a comma" : "");
}

char lineEndOf(std::string_view text) {
    const std::string_view start = text.substr(0, 1 << 16);
    return !start.contains('\n') && start.contains('\r') ? '\r' : '\n';
}

std::string_view unfinishedLine(std::string_view text) {
    return trim(text.substr(text.find_last_of("\r\n") + 1));
}

std::vector<std::string_view>
cutIntoPieces(std::string_view text, const std::function<std::size_t(std::size_t)>& nextStart) {
    std::vector<std::string_view> pieces;
    for (std::size_t start = 0; start < text.size(); start += pieces.back().size()) {
        const bool last = start + textPieceSize >= text.size();
        pieces.push_back(
            text.substr(start, last ? text.size() : nextStart(start + textPieceSize) - start));
        if (!last) {
            releasePages(std::as_bytes(std::span(pieces.back())));
        }
    }
    return pieces;
}

const char* scanNumberList(std::string_view text,
                           const std::function<void(std::span<const double>)>& take) {
    const auto isBoundary = text.contains('#') ? isLineEnd : isSeparator;
    const auto pieces = cutIntoPieces(text, [&](std::size_t at) {
        return static_cast<std::size_t>(std::find_if(&text[at], text.end(), isBoundary) -
                                        text.begin());
    });
    std::vector<NumberPiece> slots(std::min(pieces.size(), 3 * threadCount()));
    const char* fault = nullptr;
    const auto parse = [&](std::size_t piece, std::size_t slot) {
        slots[slot].parse(pieces[piece]);
        if (pieces.size() > 1) {
            releasePages(std::as_bytes(std::span(pieces[piece])));
        }
    };
    const auto join = [&](std::size_t, std::size_t slot) {
        if (fault == nullptr) {
            take(slots[slot].numbers);
            fault = slots[slot].fault;
        }
    };
    if (pieces.size() == 1) {
        parse(0, 0);
        join(0, 0);
    } else if (!pieces.empty()) {
        parallelOrdered(pieces.size(), slots.size(), parse, join);
    }
    return fault;
}

} // namespace lamina::io
