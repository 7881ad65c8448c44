#pragma once

#include "base/memory.hpp"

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
inline Digits leadingDigits(const char* at) {
    std::uint64_t bytes = loadUnaligned<std::uint64_t>(at) ^ 0x3030303030303030U;
    const std::uint64_t others = ((bytes + 0x7676767676767676U) | bytes) & 0x8080808080808080U;
    const unsigned count = static_cast<unsigned>(std::countr_zero(others)) / 8;
    bytes = count == 0 ? 0 : bytes << (64 - (8 * count));
    bytes = (bytes * ((10U << 8) + 1) >> 8) & 0x00FF00FF00FF00FFU;
    bytes = (bytes * ((100U << 16) + 1) >> 16) & 0x0000FFFF0000FFFFU;
    return {static_cast<std::uint32_t>(bytes * ((std::uint64_t{10000} << 32) + 1) >> 32), count};
}

bool scanAnyNumber(const char*& at, const char* end, double& value);
bool scanAnyUnsigned(const char*& at, const char* end, std::uint32_t& value);

} // namespace detail

/// Reads a decimal or scientific number, `nan` or `inf`, correctly rounded.
inline bool scanNumber(const char*& at, const char* end, double& value) {
    // Scanners print short plain decimals. Those are one exact integer over an exact power of ten.
    if (end - at >= 26) {
        static constexpr std::array<double, 9> powers{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8};
        const bool negative = *at == '-';
        const char* next = at + (negative ? 1 : 0);
        const detail::Digits whole = detail::leadingDigits(next);
        next += whole.count;
        double digits = whole.value;
        double power = negative ? -1 : 1;
        unsigned count = whole.count;
        if (*next == '.') {
            detail::Digits fraction{0, 8};
            for (++next; fraction.count == 8 && count < 16; next += fraction.count) {
                fraction = detail::leadingDigits(next);
                digits = (digits * powers[fraction.count]) + fraction.value;
                power *= powers[fraction.count];
                count += fraction.count;
            }
        }
        if (whole.count - 1 < 7 && count < 16 && (*next | 0x20) != 'e') {
            value = digits / power;
            at = next;
            return true;
        }
    }
    return detail::scanAnyNumber(at, end, value);
}

/// Reads digits without a sign. Fails if they do not fit.
inline bool scanUnsigned(const char*& at, const char* end, std::uint32_t& value) {
    if (end - at >= 8) {
        const detail::Digits digits = detail::leadingDigits(at);
        if (digits.count - 1 < 7) {
            value = digits.value;
            at += digits.count;
            return true;
        }
    }
    return detail::scanAnyUnsigned(at, end, value);
}

} // namespace lamina
