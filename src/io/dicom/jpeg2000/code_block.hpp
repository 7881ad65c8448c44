#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace lamina::io::jpeg2000 {

/// Which way a wavelet band holds fine detail. Bit 0 is across, and bit 1 is down.
enum class Band { Low, Across, Down, Both };

/// A rectangle of one band's coefficients, which is coded alone.
struct CodeBlock {
    static constexpr int longestSide = 64;
    /// More than samples of 16 bits need.
    static constexpr int mostPlanes = 24;

    Band band = Band::Low;
    /// In a picture that has its bands side by side, the lowest at the top left.
    int x = 0, y = 0, width = 0, height = 0;
    /// The bits of its largest magnitude. The first has one pass, and each other has three.
    int planes = 0;
    int passes = 0;
    std::vector<std::byte> bytes{};
};

/// Writes the block's coefficients to their place in `picture`, whose rows are `stride` apart.
void decodeBlock(const CodeBlock& block, std::span<std::int32_t> picture, std::size_t stride);

} // namespace lamina::io::jpeg2000
