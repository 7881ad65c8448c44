#include "base/number_scan.hpp"

#include <fast_float/fast_float.h>

#include <charconv>

namespace lamina::detail {

bool scanAnyNumber(const char*& at, const char* end, double& value) {
    const char* first = at != end && *at == '+' ? at + 1 : at;
    const auto [next, error] = fast_float::from_chars(first, end, value);
    at = error == std::errc() ? next : at;
    return error == std::errc();
}

bool scanAnyUnsigned(const char*& at, const char* end, std::uint32_t& value) {
    const auto [next, error] = std::from_chars(at, end, value);
    at = error == std::errc() ? next : at;
    return error == std::errc();
}

} // namespace lamina::detail
