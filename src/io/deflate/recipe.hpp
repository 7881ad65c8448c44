#pragma once

#include "io/deflate/block_codes.hpp"

#include <optional>

namespace lamina::io::deflate {

/// What some blocks say to do: which bytes to write, and which earlier output to copy. Reading that
/// is most of the work of inflating, and needs nothing from before those blocks.
class Recipe {
public:
    /// It has room for that many copies, and as many bytes.
    explicit Recipe(std::size_t capacity);

    /// Empties it. Its next block starts at that bit.
    void restart(std::size_t position);
    /// False, and nothing changes, if the next block is faulty or there is no room for it.
    bool addBlock(std::span<const std::byte> packed);

    /// The bit after its last block, and whether that was the stream's last.
    std::size_t position() const { return position_; }
    bool finished() const { return finished_; }

    /// Continues the first `written` bytes of `target`, and returns their new number. Nothing if it
    /// would write past the end, or copy from before the start.
    std::optional<std::size_t> follow(std::span<std::byte> target, std::size_t written) const;

private:
    /// The literal bytes up to an index, and then a copy.
    struct Step {
        std::uint32_t literalsEnd;
        std::uint16_t length;
        std::uint16_t distance;
    };

    bool addStored(std::span<const std::byte> packed, BitReader& bits);
    bool addCoded(BlockCodes& codes, BitReader& reader);

    Buffer<Step> steps_;
    Buffer<std::byte> literals_;
    std::size_t stepCount_ = 0;
    std::size_t literalCount_ = 0;
    std::size_t position_ = 0;
    bool finished_ = false;
};

} // namespace lamina::io::deflate
