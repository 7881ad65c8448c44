// Deflate data has no index, and copies from its earlier output, so it cannot simply be entered
// midway. But the start of a block can be recognised, and what the block says to do can be read
// without doing it. So all threads read pieces into recipes, and only following them is serial. A
// recipe counts only if the stream really arrives at the bit where it starts.

#include "io/deflate/parallel_inflate.hpp"

#include "base/parallel.hpp"
#include "io/deflate/recipe.hpp"
#include "io/file.hpp"

#include <atomic>

namespace lamina::io::deflate {
namespace {

/// The blocks that start in a piece of the data, as far as they could be read.
struct Piece {
    Recipe recipe;
    /// The bit where the recipe starts, unless no block was found.
    std::optional<std::size_t> start{};

    void read(std::span<const std::byte> packed, std::size_t first, std::size_t end) {
        start.reset();
        // What only looks like a block nearly always fails at once. Crafted data might not.
        constexpr int mostTries = 4000;
        for (int tries = 0; tries < mostTries && first < end && !start; ++tries, ++first) {
            first = first == 0 ? 0 : findLikelyBlock(packed, first, end);
            recipe.restart(first);
            while (recipe.position() < end && !recipe.finished() && recipe.addBlock(packed)) {
                start = first;
            }
        }
    }
};

/// The part of the stream that is known to be right.
class Output {
public:
    Output(std::span<const std::byte> packed, std::span<std::byte> target, std::size_t capacity)
        : packed_(packed), target_(target), bridge_(capacity) {}

    /// Goes on to the first block at or after the bit `end`, and returns the new output.
    std::span<const std::byte> pass(const Piece& piece, std::size_t end) {
        const std::size_t before = written_;
        while (open() && position_ < end) {
            if (position_ == piece.start) {
                follow(piece.recipe);
            } else {
                bridge_.restart(position_);
                open_ = bridge_.addBlock(packed_);
                if (open_) {
                    follow(bridge_);
                }
            }
        }
        return target_.subspan(before, written_ - before);
    }

    bool open() const { return open_; }

    std::optional<std::span<const std::byte>> rest() const {
        return whole_ ? std::optional(packed_.subspan((position_ + 7) / 8)) : std::nullopt;
    }

private:
    void follow(const Recipe& recipe) {
        const std::optional<std::size_t> written = recipe.follow(target_, written_);
        written_ = written.value_or(written_);
        position_ = recipe.position();
        whole_ = recipe.finished() && written == target_.size();
        open_ = written && !recipe.finished();
    }

    std::span<const std::byte> packed_;
    std::span<std::byte> target_;
    /// For the blocks that no piece has.
    Recipe bridge_;
    std::size_t position_ = 0;
    std::size_t written_ = 0;
    std::atomic<bool> open_ = true;
    bool whole_ = false;
};

} // namespace

std::optional<std::size_t> pieceSizeFor(std::size_t packedSize, std::size_t size) {
    // Finding a piece's first block costs the same however long the piece is.
    constexpr std::size_t shortest = 128 << 10;
    // Very regular data is long copies, which are the serial part.
    if (threadCount() == 1 || packedSize < 4 * shortest || size / 12 > packedSize) {
        return std::nullopt;
    }
    return std::clamp(packedSize / (8 * threadCount()), shortest, 4 * shortest);
}

std::optional<std::span<const std::byte>>
inflateInParallel(std::span<const std::byte> packed, std::span<std::byte> target,
                  std::size_t pieceSize,
                  const std::function<void(std::span<const std::byte>)>& onOutput) {
    // More threads would only wait for the serial part.
    const std::size_t slots = std::min<std::size_t>(threadCount() + 1, 8);
    const std::size_t capacity = std::min<std::size_t>(target.size(), 3 << 19);
    std::vector<Piece> pieces;
    std::generate_n(std::back_inserter(pieces), slots, [&] { return Piece{Recipe(capacity)}; });
    Output output(packed, target, capacity);
    const auto bitAt = [&](std::size_t i) { return 8 * std::min(packed.size(), i * pieceSize); };
    parallelOrdered((packed.size() + pieceSize - 1) / pieceSize, slots,
                    [&](std::size_t i, std::size_t slot) {
                        if (output.open()) {
                            pieces[slot].read(packed, bitAt(i), bitAt(i + 1));
                        }
                    },
                    [&](std::size_t i, std::size_t slot) {
                        onOutput(output.pass(pieces[slot], bitAt(i + 1)));
                        releasePages(packed.first(bitAt(i + 1) / 8).subspan(bitAt(i) / 8));
                    });
    return output.rest();
}

} // namespace lamina::io::deflate
