#pragma once

#include "io/dicom/jpeg2000/code_block.hpp"

#include <algorithm>
#include <array>
#include <bit>

// Which of the arithmetic decoder's contexts a coefficient's neighbours select (ITU-T T.800, D.3).
namespace lamina::io::jpeg2000 {

constexpr std::size_t firstSignContext = 9;
constexpr std::size_t firstRefinementContext = 14;
constexpr std::size_t runContext = 17;
constexpr std::size_t uniformContext = 18;
constexpr std::size_t contextCount = 19;

/// Table D.1, from the numbers of significant neighbours.
constexpr int significanceContext(Band band, int beside, int upright, int diagonal) {
    if (band == Band::Both) {
        const int straight = beside + upright;
        if (diagonal >= 2) {
            return diagonal == 2 ? 6 + std::min(straight, 1) : 8;
        }
        return (3 * diagonal) + std::min(straight, 2);
    }
    if (band == Band::Across) {
        std::swap(beside, upright);
    }
    if (beside == 0) {
        return upright > 0 ? 2 + upright : std::min(diagonal, 2);
    }
    if (beside == 1) {
        return upright > 0 ? 7 : 5 + std::min(diagonal, 1);
    }
    return 8;
}

/// For each band, by the significance of three columns of three: left, right and middle.
inline constexpr auto significanceContexts = [] {
    std::array<std::array<std::uint8_t, 512>, 4> contexts{};
    for (std::size_t band = 0; band < contexts.size(); ++band) {
        for (unsigned around = 0; around < 512; ++around) {
            contexts.at(band).at(around) = static_cast<std::uint8_t>(
                significanceContext(static_cast<Band>(band), std::popcount(around & 0022),
                                    std::popcount(around & 0500), std::popcount(around & 0055)));
        }
    }
    return contexts;
}();

/// Tables D.2 and D.3: twice the context, plus one if the decision is inverted. The index has two
/// bits, "significant" and then "negative", for left at 1, right at 4, above at 6 and below at 8.
inline constexpr auto signContexts = [] {
    std::array<std::uint8_t, 1024> contexts{};
    for (unsigned around = 0; around < contexts.size(); ++around) {
        const auto sign = [&](int at) {
            return static_cast<int>((around >> at) & 1) * (((around >> at) & 2) != 0 ? -1 : 1);
        };
        const int leaning =
            (3 * std::clamp(sign(1) + sign(4), -1, 1)) + std::clamp(sign(6) + sign(8), -1, 1);
        const auto context = static_cast<int>(firstSignContext) + std::max(leaning, -leaning);
        contexts.at(around) = static_cast<std::uint8_t>((2 * context) + (leaning < 0 ? 1 : 0));
    }
    return contexts;
}();

} // namespace lamina::io::jpeg2000
