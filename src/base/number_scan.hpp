#pragma once

#include "base/memory.hpp"
#include "base/text.hpp"

#include <array>
#include <bit>
#include <cstdint>

// Number parsing for bulk text. Each function advances `at` past what it read, and never reads
// at or beyond `end`.
namespace lamina {

static_assert(std::endian::native == std::endian::little);

namespace detail {

struct Digits {
    std::uint32_t value;
    unsigned count;
};

/// The digits at the start of eight readable bytes, converted side by side in one register.
[[gnu::always_inline]] inline Digits leadingDigits(const char* at) {
    std::uint64_t bytes = loadUnaligned<std::uint64_t>(at) ^ 0x3030303030303030U;
    const std::uint64_t others = ((bytes + 0x7676767676767676U) | bytes) & 0x8080808080808080U;
    const unsigned count = static_cast<unsigned>(std::countr_zero(others)) / 8;
    bytes = count == 0 ? 0 : bytes << (64 - (8 * count));
    bytes = (bytes * ((10U << 8) + 1) >> 8) & 0x00FF00FF00FF00FFU;
    bytes = (bytes * ((100U << 16) + 1) >> 16) & 0x0000FFFF0000FFFFU;
    return {static_cast<std::uint32_t>(bytes * ((std::uint64_t{10000} << 32) + 1) >> 32), count};
}

template <class T, std::size_t Count>
inline constexpr auto powersOfTen = [] {
    std::array<T, Count> powers{1};
    for (std::size_t i = 1; i < Count; ++i) {
        powers[i] = 10 * powers[i - 1];
    }
    return powers;
}();

/// Reads an exponent as C prints it, from five readable bytes. Any other counts as huge.
[[gnu::always_inline]] inline int takeExponent(const char*& at) {
    if ((*at | 0x20) != 'e') {
        return 0;
    }
    if ((at[1] != '-' && at[1] != '+') || !isDigit(at[2]) || !isDigit(at[3]) || isDigit(at[4])) {
        return 1000;
    }
    const int size = (10 * (at[2] - '0')) + (at[3] - '0');
    const int sign = at[1] == '-' ? -1 : 1;
    at += 4;
    return sign * size;
}

/// The general scanners take and return values, so that the caller's stay in registers.
template <class T> struct Scanned {
    T value;
    /// Null if there was no number.
    const char* next;
};
Scanned<double> scanAnyNumber(const char* at, const char* end);
Scanned<std::uint32_t> scanAnyUnsigned(const char* at, const char* end);

template <class T> bool advance(const char*& at, T& value, Scanned<T> scanned) {
    value = scanned.value;
    at = scanned.next != nullptr ? scanned.next : at;
    return scanned.next != nullptr;
}

} // namespace detail

/// Reads a decimal or scientific number, `nan` or `inf`, correctly rounded.
[[gnu::always_inline]] inline bool scanNumber(const char*& at, const char* end, double& value) {
    // Scanners print short numbers: an exact integer, times or over an exact power of ten.
    if (end - at >= 32) {
        const bool negative = *at == '-';
        const char* next = at + (negative ? 1 : 0);
        const detail::Digits whole = detail::leadingDigits(next);
        next += whole.count;
        std::uint64_t digits = whole.value;
        unsigned decimals = 0;
        if (*next == '.') {
            detail::Digits part{0, 8};
            for (++next; part.count == 8 && decimals < 16; next += part.count) {
                part = detail::leadingDigits(next);
                digits = (digits * detail::powersOfTen<std::uint32_t, 9>[part.count]) + part.value;
                decimals += part.count;
            }
        }
        const int exponent = detail::takeExponent(next) - static_cast<int>(decimals);
        if (whole.count - 1 < 7 && whole.count + decimals < 16 && exponent >= -22 &&
            exponent <= 22) {
            const auto exact = static_cast<double>(static_cast<std::int64_t>(digits));
            const auto& powers = detail::powersOfTen<double, 23>;
            value = exponent <= 0 ? exact / powers[-exponent] : exact * powers[exponent];
            value = std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) |
                                          std::uint64_t{negative} << 63);
            at = next;
            return true;
        }
    }
    return detail::advance(at, value, detail::scanAnyNumber(at, end));
}

/// Reads digits without a sign. Fails if they do not fit.
[[gnu::always_inline]] inline bool scanUnsigned(const char*& at, const char* end,
                                                std::uint32_t& value) {
    if (end - at >= 8) {
        const detail::Digits digits = detail::leadingDigits(at);
        if (digits.count - 1 < 7) {
            value = digits.value;
            at += digits.count;
            return true;
        }
    }
    return detail::advance(at, value, detail::scanAnyUnsigned(at, end));
}

} // namespace lamina
