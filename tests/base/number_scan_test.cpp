#include "base/number_scan.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <charconv>
#include <format>
#include <random>

namespace lamina::test {
namespace {

TEST(NumberScan, AgreesWithTheStandardLibraryOnRandomDecimals) {
    std::mt19937 random(1);
    const auto digits = [&](std::size_t most) {
        std::string text(random() % (most + 1), '0');
        std::ranges::generate(text, [&] { return static_cast<char>('0' + (random() % 10)); });
        return text;
    };
    constexpr std::array exponents{"",     "",     "",     "e-3",   "e-07", "E+02",
                                   "e+00", "e-21", "e+23", "e-101", "e",    "e+"};
    for (int i = 0; i < 20'000; ++i) {
        const std::string text =
            std::format("{}{}1{}{}{}", i % 2 == 0 ? "-" : "", digits(9),
                        i % 3 == 0 ? "" : "." + digits(i % 5 == 0 ? 20 : 9),
                        exponents.at(random() % exponents.size()), std::string(random() % 40, ' '));
        double expected = 0;
        double found = 0;
        const char* at = text.data();
        ASSERT_TRUE(scanNumber(at, text.data() + text.size(), found));
        ASSERT_EQ(at, std::from_chars(text.data(), text.data() + text.size(), expected).ptr)
            << text;
        ASSERT_EQ(found, expected) << text;
    }
}

} // namespace
} // namespace lamina::test
