#pragma once

#include "io/deflate/huffman.hpp"

namespace lamina::io::deflate {

/// All that the next few bits say: up to two literal bytes, and then perhaps a copy. Measured
/// values are a random mix of short codes, which would otherwise take several look-ups and a wrong
/// guess.
struct alignas(8) Phrase {
    static constexpr unsigned bits = 11;

    /// With the distance's extra bits. 0 if not even one literal or copy is that short.
    std::uint8_t length;
    std::uint8_t codeLength;
    std::uint8_t literalCount;
    std::uint8_t copyLength;
    std::uint16_t literals;
    std::uint16_t distanceBase;
};

/// The two codes in which a block is written.
struct BlockCodes {
    Huffman<Phrase::bits> literalsAndLengths;
    Huffman<10> distances;
    std::array<Phrase, std::size_t{1} << Phrase::bits> phrases;

    void assignFixed();
    /// Reads what follows a dynamic block's first three bits. False if that is faulty.
    bool read(BitReader& bits);
    /// Fills `phrases` from the codes.
    void joinPhrases();
};

/// The first bit from `first` on at which a dynamic block, and not the last, could start; or `end`.
std::size_t findLikelyBlock(std::span<const std::byte> packed, std::size_t first, std::size_t end);

} // namespace lamina::io::deflate
