#pragma once

#include "io/deflate/bit_reader.hpp"

#include <algorithm>
#include <array>

namespace lamina::io::deflate {

enum class SymbolKind : std::uint8_t { Copy, Literal, End, Invalid, LongCode };

/// What a code stands for. It is packed, so that a look-up is one load.
class Symbol {
public:
    Symbol() = default;
    /// Its value is `base` plus the `extraBits` that follow the code.
    constexpr Symbol(SymbolKind kind, unsigned base = 0, unsigned extraBits = 0)
        : packed_((base << 16) | (static_cast<unsigned>(kind) << 12) | extraBits) {}

    Symbol withCodeLength(unsigned length) const {
        Symbol coded = *this;
        coded.packed_ += (length << 8) + length;
        return coded;
    }

    bool is(SymbolKind kind) const {
        return (packed_ & 0xF000) == static_cast<unsigned>(kind) << 12;
    }
    unsigned base() const { return packed_ >> 16; }
    /// With the extra bits.
    unsigned length() const { return packed_ & 63; }

    unsigned codeLength() const { return (packed_ >> 8) & 15; }

    unsigned value(std::uint64_t bits) const {
        return base() + static_cast<unsigned>(lowBits(bits, length()) >> codeLength());
    }
    unsigned take(BitReader& bits) const {
        const unsigned taken = value(bits.peek());
        bits.drop(length());
        return taken;
    }

private:
    std::uint32_t packed_;
};

/// A canonical prefix code (RFC 1951, 3.2.2). Codes of up to `TableBits` take one look-up.
template <unsigned TableBits> class Huffman {
public:
    /// False unless the lengths use up all bit patterns, or make at most one code.
    bool assign(std::span<const std::uint8_t> lengths, std::span<const Symbol> symbols) {
        counts_.fill(0);
        for (const std::uint8_t length : lengths) {
            ++counts_[length];
        }
        std::array<unsigned, 17> places{};
        unsigned patterns = 0;
        for (unsigned length = 1; length < 16; ++length) {
            places[length + 1] = places[length] + counts_[length];
            patterns += counts_[length] << (15 - length);
        }
        if (patterns != 1 << 15 && places[16] > 1) {
            return false;
        }
        for (std::size_t i = 0; i < lengths.size(); ++i) {
            if (lengths[i] != 0) {
                sorted_[places[lengths[i]]++] = symbols[i].withCodeLength(lengths[i]);
            }
        }
        fillTable();
        return true;
    }

    Symbol findShort(std::uint64_t bits) const { return table_[lowBits(bits, TableBits)]; }

    /// Needs 15 bits.
    Symbol find(std::uint64_t bits) const {
        const Symbol symbol = findShort(bits);
        if (symbol.is(SymbolKind::LongCode)) [[unlikely]] {
            return search(bits);
        }
        return symbol;
    }

private:
    /// Each bit more doubles the table so far, and adds the codes of that length.
    void fillTable() {
        table_[0] = SymbolKind::LongCode;
        const Symbol* symbol = sorted_.data();
        unsigned reversedCode = 0;
        for (unsigned length = 1; length <= TableBits; ++length) {
            const unsigned half = 1U << (length - 1);
            std::copy_n(table_.begin(), half, table_.begin() + half);
            for (unsigned left = counts_[length]; left > 0; --left) {
                table_[reversedCode] = *symbol++;
                unsigned carry = half;
                for (; (reversedCode & carry) != 0; carry /= 2) {
                    reversedCode ^= carry;
                }
                reversedCode |= carry;
            }
        }
    }

    [[gnu::noinline]] Symbol search(std::uint64_t bits) const {
        unsigned rank = 0;
        unsigned shorter = 0;
        for (unsigned length = 1; length < 16; ++length, bits >>= 1) {
            rank = (2 * rank) + static_cast<unsigned>(bits & 1);
            if (rank < counts_[length]) {
                return sorted_[shorter + rank];
            }
            rank -= counts_[length];
            shorter += counts_[length];
        }
        return SymbolKind::Invalid;
    }

    std::array<Symbol, std::size_t{1} << TableBits> table_;
    std::array<unsigned, 16> counts_;
    std::array<Symbol, 288> sorted_;
};

} // namespace lamina::io::deflate
