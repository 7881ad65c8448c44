#pragma once

#include "base/memory.hpp"

#include <cstdint>

namespace lamina::io::deflate {

constexpr std::uint64_t lowBits(std::uint64_t bits, unsigned count) {
    return bits & ((std::uint64_t{1} << count) - 1);
}

/// Bits from the lowest of each byte up. Zeros follow the end.
class BitReader {
public:
    BitReader(std::span<const std::byte> bytes, std::size_t position)
        : bytes_(bytes), next_(position / 8) {
        refill();
        drop(position % 8);
    }

    /// Makes at least 56 bits ready.
    void refill() {
        std::uint64_t word = 0;
        if (next_ + 8 <= bytes_.size()) [[likely]] {
            word = loadUnaligned<std::uint64_t>(&bytes_[next_]);
        } else {
            for (std::size_t at = bytes_.size(); at > next_; --at) {
                word = (word << 8) | std::to_integer<unsigned>(bytes_[at - 1]);
            }
        }
        bits_ |= word << ready_;
        next_ += (63 - ready_) / 8;
        ready_ |= 56;
    }

    std::uint64_t peek() const { return bits_; }
    void drop(unsigned count) {
        bits_ >>= count;
        ready_ -= count;
    }
    unsigned read(unsigned count) {
        refill();
        const auto value = static_cast<unsigned>(lowBits(bits_, count));
        drop(count);
        return value;
    }

    std::size_t position() const { return (8 * next_) - ready_; }
    bool overrun() const { return position() > 8 * bytes_.size(); }

private:
    std::span<const std::byte> bytes_;
    std::size_t next_;
    std::uint64_t bits_ = 0;
    unsigned ready_ = 0;
};

} // namespace lamina::io::deflate
