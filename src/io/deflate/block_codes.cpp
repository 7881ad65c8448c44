// RFC 1951, 3.2.5 to 3.2.7.

#include "io/deflate/block_codes.hpp"

#include <bit>

namespace lamina::io::deflate {
namespace {

using enum SymbolKind;

constexpr auto literalAndLengthSymbols = [] {
    std::array<Symbol, 288> symbols{};
    for (unsigned i = 0; i < 256; ++i) {
        symbols.at(i) = {Literal, i};
    }
    symbols[256] = End;
    for (unsigned i = 0, base = 3; i < 28; ++i) {
        const unsigned extraBits = std::max(i / 4, 1U) - 1;
        symbols.at(257 + i) = {Copy, base, extraBits};
        base += 1U << extraBits;
    }
    symbols[285] = {Copy, 258};
    symbols[286] = symbols[287] = Invalid;
    return symbols;
}();

constexpr auto distanceSymbols = [] {
    std::array<Symbol, 32> symbols{};
    for (unsigned i = 0, base = 1; i < 30; ++i) {
        const unsigned extraBits = std::max(i / 2, 1U) - 1;
        symbols.at(i) = {Copy, base, extraBits};
        base += 1U << extraBits;
    }
    symbols[30] = symbols[31] = Invalid;
    return symbols;
}();

/// Those in which the other codes' lengths are written. A copy repeats the last, an end gives
/// zeros.
constexpr auto lengthSymbols = [] {
    std::array<Symbol, 19> symbols{};
    for (unsigned i = 0; i < 16; ++i) {
        symbols.at(i) = {Literal, i};
    }
    symbols[16] = {Copy, 3, 2};
    symbols[17] = {End, 3, 3};
    symbols[18] = {End, 11, 7};
    return symbols;
}();

/// How many of the 128 bit patterns four lengths of three bits take.
constexpr auto patternsTaken = [] {
    std::array<std::uint16_t, 4096> taken{};
    for (unsigned lengths = 1; lengths < taken.size(); ++lengths) {
        taken.at(lengths) = taken.at(lengths >> 3) + ((128U >> (lengths & 7)) & 127);
    }
    return taken;
}();

} // namespace

void BlockCodes::assignFixed() {
    std::array<std::uint8_t, 288> lengths{};
    lengths.fill(8);
    std::fill(&lengths[144], &lengths[256], 9);
    std::fill(&lengths[256], &lengths[280], 7);
    literalsAndLengths.assign(lengths, literalAndLengthSymbols);
    lengths.fill(5);
    distances.assign(std::span(lengths).first(32), distanceSymbols);
}

bool BlockCodes::read(BitReader& bits) {
    const unsigned firstCount = 257 + bits.read(5);
    const unsigned count = firstCount + 1 + bits.read(5);
    constexpr std::array order{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15};
    std::array<std::uint8_t, 320> lengths{};
    for (const int symbol : std::span(order).first(4 + bits.read(4))) {
        lengths.at(symbol) = static_cast<std::uint8_t>(bits.read(3));
    }
    Huffman<7> lengthCode;
    if (!lengthCode.assign(std::span(lengths).first(order.size()), lengthSymbols)) {
        return false;
    }
    for (unsigned done = 0; done < count;) {
        bits.refill();
        const Symbol symbol = lengthCode.find(bits.peek());
        const unsigned value = symbol.take(bits);
        if (symbol.is(Literal)) {
            lengths[done++] = static_cast<std::uint8_t>(value);
        } else if (symbol.is(Invalid) || done + value > count || (symbol.is(Copy) && done == 0)) {
            return false;
        } else {
            std::memset(&lengths[done], symbol.is(Copy) ? lengths[done - 1] : 0, value);
            done += value;
        }
    }
    const auto used = std::span(lengths).first(count);
    return lengths[256] != 0 &&
           literalsAndLengths.assign(used.first(firstCount), literalAndLengthSymbols) &&
           distances.assign(used.subspan(firstCount), distanceSymbols);
}

void BlockCodes::joinPhrases() {
    const auto byte = [](unsigned value) { return static_cast<std::uint8_t>(value); };
    phrases[0] = {};
    for (unsigned bits = 0; bits < phrases.size(); ++bits) {
        const Symbol first = literalsAndLengths.findShort(bits);
        const unsigned used = first.length();
        Phrase phrase{};
        if (first.is(Literal)) {
            // The phrase of the bits that are left is a lower one, and so is known.
            const Phrase& next = phrases[bits >> used];
            const bool fits = next.literalCount < 2 && used + next.codeLength <= Phrase::bits;
            phrase = fits ? next : phrase;
            phrase.length += used;
            phrase.codeLength += used;
            phrase.literalCount += 1;
            phrase.literals = static_cast<std::uint16_t>((phrase.literals << 8) | first.base());
        } else if (const Symbol distance = distances.findShort(bits >> used);
                   first.is(Copy) && distance.is(Copy) &&
                   used + distance.codeLength() <= Phrase::bits && first.value(bits) < 256) {
            phrase = {.length = byte(used + distance.length()),
                      .codeLength = byte(used + distance.codeLength()),
                      .literalCount = 0,
                      .copyLength = byte(first.value(bits)),
                      .literals = 0,
                      .distanceBase = static_cast<std::uint16_t>(distance.base())};
        }
        phrases[bits] = phrase;
    }
}

std::size_t findLikelyBlock(std::span<const std::byte> packed, std::size_t first, std::size_t end) {
    const auto bitsAt = [&](std::size_t bit) {
        return loadUnaligned<std::uint64_t>(&packed[bit / 8]) >> (bit % 8);
    };
    constexpr unsigned atOnce = 40;
    for (std::size_t at = first; at < end && (at / 8) + 24 < packed.size(); at += atOnce) {
        // The three bits of such a block, and two counts that are below 30.
        const std::uint64_t bits = bitsAt(at);
        const std::uint64_t fourOnes = bits & (bits >> 1) & (bits >> 2) & (bits >> 3);
        std::uint64_t starts = lowBits(
            ~bits & ~(bits >> 1) & (bits >> 2) & ~(fourOnes >> 4) & ~(fourOnes >> 9), atOnce);
        for (; starts != 0; starts &= starts - 1) {
            const std::size_t start = at + std::countr_zero(starts);
            // The code in which the other codes are written must use up all its bit patterns.
            const auto count = static_cast<unsigned>(4 + lowBits(bits >> (start - at + 13), 4));
            const std::uint64_t lengths = lowBits(bitsAt(start + 17), 3 * count);
            unsigned patterns = 0;
            for (unsigned shift = 0; shift < 60; shift += 12) {
                patterns += patternsTaken[lowBits(lengths >> shift, 12)];
            }
            if (patterns == 128) {
                return std::min(start, end);
            }
        }
    }
    return end;
}

} // namespace lamina::io::deflate
