#include "base/number_scan.hpp"

#include <fast_float/fast_float.h>

#include <charconv>

namespace lamina::detail {

Scanned<double> scanAnyNumber(const char* at, const char* end) {
    double value = 0;
    const auto [next, error] =
        fast_float::from_chars(at != end && *at == '+' ? at + 1 : at, end, value);
    return {value, error == std::errc() ? next : nullptr};
}

Scanned<std::uint32_t> scanAnyUnsigned(const char* at, const char* end) {
    std::uint32_t value = 0;
    const auto [next, error] = std::from_chars(at, end, value);
    return {value, error == std::errc() ? next : nullptr};
}

} // namespace lamina::detail
