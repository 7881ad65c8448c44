#pragma once

#include "base/byte_order.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <span>

// JPEG 2000's arithmetic decoder (ITU-T T.800, annex C). Its decisions are nearly random, so it
// takes them without a branch.
namespace lamina::io::jpeg2000 {

/// What a context has learnt: the odds of its unlikely symbol in the top 16 bits, its likely symbol
/// in bit 16, and the place of its successors in the lowest 16.
using Estimate = std::uint64_t;

/// Three for each of the 47 states and each likely symbol: the estimate itself, and what follows it
/// when the likely and the unlikely symbol rescale the interval.
inline constexpr auto estimates = [] {
    struct State {
        std::uint16_t odds, afterLikely, afterUnlikely;
    };
    // Table C.2.
    constexpr std::array<State, 47> states{{
        {0x5601, 1, 1},   {0x3401, 2, 6},   {0x1801, 3, 9},   {0x0AC1, 4, 12},  {0x0521, 5, 29},
        {0x0221, 38, 33}, {0x5601, 7, 6},   {0x5401, 8, 14},  {0x4801, 9, 14},  {0x3801, 10, 14},
        {0x3001, 11, 17}, {0x2401, 12, 18}, {0x1C01, 13, 20}, {0x1601, 29, 21}, {0x5601, 15, 14},
        {0x5401, 16, 14}, {0x5101, 17, 15}, {0x4801, 18, 16}, {0x3801, 19, 17}, {0x3401, 20, 18},
        {0x3001, 21, 19}, {0x2801, 22, 19}, {0x2401, 23, 20}, {0x2201, 24, 21}, {0x1C01, 25, 22},
        {0x1801, 26, 23}, {0x1601, 27, 24}, {0x1401, 28, 25}, {0x1201, 29, 26}, {0x1101, 30, 27},
        {0x0AC1, 31, 28}, {0x09C1, 32, 29}, {0x08A1, 33, 30}, {0x0521, 34, 31}, {0x0441, 35, 32},
        {0x02A1, 36, 33}, {0x0221, 37, 34}, {0x0141, 38, 35}, {0x0111, 39, 36}, {0x0085, 40, 37},
        {0x0049, 41, 38}, {0x0025, 42, 39}, {0x0015, 43, 40}, {0x0009, 44, 41}, {0x0005, 45, 42},
        {0x0001, 45, 43}, {0x5601, 46, 46},
    }};
    const auto pack = [&](std::size_t state, std::size_t likely) {
        return (Estimate{states.at(state).odds} << 48) | (likely << 16) |
               (3 * (2 * state + likely));
    };
    std::array<Estimate, 6 * states.size()> all{};
    for (std::size_t i = 0; i < 2 * states.size(); ++i) {
        const std::size_t state = i / 2;
        const std::size_t likely = i % 2;
        const bool swaps = state == 0 || state == 6 || state == 14;
        all.at(3 * i) = pack(state, likely);
        all.at((3 * i) + 1) = pack(states.at(state).afterLikely, likely);
        all.at((3 * i) + 2) = pack(states.at(state).afterUnlikely, swaps ? 1 - likely : likely);
    }
    return all;
}();

constexpr Estimate startingEstimate(std::size_t state) {
    return estimates.at(6 * state);
}

/// The standard's 16-bit registers are the top of 64-bit ones, so bytes are fetched rarely.
class MqDecoder {
public:
    explicit MqDecoder(std::span<const std::byte> bytes)
        : next_(bytes.data()), end_(bytes.data() + bytes.size()) {
        refill();
    }

    [[gnu::always_inline]] unsigned decide(Estimate& context) {
        const Estimate estimate = context;
        const std::uint64_t odds = estimate >> 48 << 48;
        const std::uint64_t rest = interval_ - odds;
        const bool below = code_ < odds;
        // The unlikely symbol has the shorter of the two parts.
        const unsigned unlikely = below != (rest < odds) ? 1 : 0;
        const std::uint64_t part = rest ^ ((rest ^ odds) & -std::uint64_t{below});
        const int shift = __builtin_clzll(part);
        context = estimates[(estimate & 0xFFFF) + unlikely + (~part >> 63)];
        interval_ = part << shift;
        code_ = std::min(code_, code_ - odds) << shift;
        room_ += shift;
        if (room_ > 48) [[unlikely]] {
            refill();
        }
        return unlikely ^ ((estimate >> 16) & 1);
    }

private:
    [[gnu::always_inline]] void refill() {
        if (end_ - next_ >= 8 && !afterMarkerByte_) {
            const auto word = loadOrdered<std::uint64_t>(next_, true);
            if (((~word - 0x0101010101010101) & word & 0x8080808080800000) == 0) {
                room_ -= 48;
                code_ += word >> 16 << room_;
                next_ += 6;
                return;
            }
        }
        while (room_ >= 8) {
            const unsigned byte = next_ < end_ ? std::to_integer<unsigned>(*next_) : 0xFF;
            // After 0xFF a byte has seven bits and a carry, or it ends the data, and ones follow.
            const bool ended = next_ == end_ || (afterMarkerByte_ && byte > 0x8F);
            room_ -= afterMarkerByte_ && !ended ? 7 : 8;
            code_ += std::uint64_t{ended ? 0xFF : byte} << room_;
            next_ = ended ? end_ : next_ + 1;
            afterMarkerByte_ = byte == 0xFF;
        }
    }

    std::uint64_t interval_ = std::uint64_t{1} << 63;
    std::uint64_t code_ = 0;
    /// How many of the code's low bits are still to be fetched.
    int room_ = 63;
    bool afterMarkerByte_ = false;
    const std::byte* next_;
    const std::byte* end_;
};

} // namespace lamina::io::jpeg2000
