// Deflate data copies from the last 32 KiB of its output, so it cannot be entered midway. But a
// decoder that enters at a block without that window only gets those bytes wrong that descend from
// it, and in measured data they soon die out (Kerbiriou and Chikhi, "Parallel decompression of
// gzip-compressed files and random access to DNA sequences", 2019). So later pieces are guessed on
// other threads, and the true decoder repeats each only until the two agree on a whole window.

#include "io/parallel_inflate.hpp"

#include "base/byte_order.hpp"
#include "base/parallel.hpp"
#include "io/gzip.hpp"

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <cmath>
#include <optional>

namespace lamina::io {
namespace {

constexpr std::size_t windowSize = 32 << 10;
/// All decoders pause at the multiples of this in the packed data, where they can be compared.
constexpr std::size_t stepSize = 64 << 10;

std::uint8_t* forIsal(const std::byte* bytes) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): ISA-L does not write to its input
    return reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(bytes));
}

/// A decoder of bare deflate data.
class SteppingDecoder {
public:
    /// Starts at a block, as if zeros had come before it unless it is the first.
    SteppingDecoder(std::span<const std::byte> packed, std::size_t bit)
        : packed_(packed), position_((bit / 8) + 1) {
        static constexpr std::array<std::byte, windowSize> zeros{};
        isal_inflate_init(state_.get());
        if (bit > 0) {
            isal_inflate_set_dict(state_.get(), forIsal(zeros.data()), zeros.size());
        }
        state_->read_in = std::to_integer<unsigned>(packed[bit / 8]) >> (bit % 8);
        state_->read_in_length = static_cast<int>(8 - (bit % 8));
    }

    std::size_t position() const { return position_; }
    /// The bits that it has taken from the data, but not yet decoded.
    std::size_t pendingBits() const { return static_cast<std::size_t>(state_->read_in_length); }
    bool finished() const { return state_->block_state == ISAL_BLOCK_FINISH; }

    /// Decodes up to the next pause, and returns the length written. Nothing if the data is corrupt
    /// or at its end, or if `room` is too short.
    std::optional<std::size_t> step(std::span<std::byte> room) {
        const std::size_t end = std::min(packed_.size(), ((position_ / stepSize) + 1) * stepSize);
        const auto offered =
            static_cast<std::uint32_t>(std::min<std::size_t>(room.size(), 1 << 30));
        state_->next_in = forIsal(packed_.data() + position_);
        state_->avail_in = static_cast<std::uint32_t>(end - position_);
        state_->next_out = forIsal(room.data());
        state_->avail_out = offered;
        if (end == position_ || isal_inflate(state_.get()) != ISAL_DECOMP_OK ||
            (!finished() &&
             (state_->avail_in != 0 || state_->tmp_out_processed != state_->tmp_out_valid))) {
            return std::nullopt;
        }
        position_ = end - state_->avail_in;
        if (constexpr std::size_t stretch = 32 * stepSize; end % stretch == 0) {
            releasePages(packed_.first(end).last(stretch));
        }
        return offered - state_->avail_out;
    }

private:
    std::span<const std::byte> packed_;
    std::size_t position_;
    std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
};

/// Whether a block with its own codes, and not the last, could start here (RFC 1951, 3.2.7).
bool mayStartBlock(const std::byte* packed, std::size_t bit) {
    const auto bitsAt = [&](std::size_t at) {
        return loadUnaligned<std::uint64_t>(packed + (at / 8)) >> (at % 8);
    };
    const std::uint64_t counts = bitsAt(bit);
    if ((counts & 7) != 4 || ((counts >> 3) & 31) > 29 || ((counts >> 8) & 31) > 29) {
        return false;
    }
    // The code in which the other codes are written must use up all its bit patterns.
    unsigned patterns = 0;
    std::uint64_t lengths = bitsAt(bit + 17);
    for (std::uint64_t left = 4 + ((counts >> 13) & 15); left > 0; --left, lengths >>= 3) {
        patterns += (128U >> (lengths & 7)) & 127;
    }
    return patterns == 128;
}

/// A piece that was decoded without the window before it.
struct GuessedPiece {
    struct Pause {
        std::size_t position;
        std::size_t pendingBits;
        std::size_t written;
    };
    Buffer<std::byte> output;
    /// Empty if no guess could be made.
    std::vector<Pause> pauses;
    /// Stands at the last pause.
    std::optional<SteppingDecoder> decoder;
};

GuessedPiece guessPiece(std::span<const std::byte> packed, std::size_t first, std::size_t end,
                        std::size_t room) {
    GuessedPiece piece{Buffer<std::byte>(room), {}, {}};
    // Real blocks are far shorter than the search, and what only looks like one fails at once.
    const std::size_t searchEnd = std::min(first + (8 * stepSize), end - 16);
    int triesLeft = 2000;
    for (std::size_t bit = 8 * first; bit < 8 * searchEnd && triesLeft > 0; ++bit) {
        if (!mayStartBlock(packed.data(), bit)) {
            continue;
        }
        SteppingDecoder& decoder = piece.decoder.emplace(packed, bit);
        std::size_t written = 0;
        while (const auto length = decoder.step(piece.output.subspan(written))) {
            written += *length;
            piece.pauses.push_back({decoder.position(), decoder.pendingBits(), written});
            if (decoder.finished() && decoder.position() + stepSize < packed.size()) {
                break;
            }
            if (decoder.finished() || decoder.position() >= end) {
                return piece;
            }
        }
        triesLeft = piece.pauses.size() > 2 ? 0 : triesLeft - 1;
        piece.pauses.clear();
    }
    return {};
}

/// The decoder that knows its window, and what it has written.
class TrueOutput {
public:
    TrueOutput(std::span<const std::byte> packed, std::span<std::byte> target)
        : packed_(packed), target_(target), decoder_(packed, 0) {}

    /// False if the stream ends or fails before that position.
    bool advanceTo(std::size_t position) {
        while (!failed_ && !decoder_.finished() && decoder_.position() < position) {
            const auto length = decoder_.step(target_.subspan(written_));
            failed_ = !length;
            written_ += length.value_or(0);
        }
        return decoder_.position() == position;
    }

    void pass(GuessedPiece piece) {
        for (const GuessedPiece::Pause& pause : piece.pauses) {
            const auto guessed = piece.output.first(pause.written);
            const auto rest =
                piece.output.first(piece.pauses.back().written).subspan(pause.written);
            if (advanceTo(pause.position) && pause.pendingBits == decoder_.pendingBits() &&
                endsAlike(guessed) && rest.size() <= target_.size() - written_) {
                moveIn(rest);
                decoder_ = std::move(*piece.decoder);
                return;
            }
            discardPages(guessed.first(guessed.size() - std::min(guessed.size(), windowSize)));
        }
    }

    /// What follows the deflate data, if that has just filled the target.
    std::span<const std::byte> finish() {
        advanceTo(SIZE_MAX);
        const bool whole = !failed_ && written_ == target_.size();
        return packed_.subspan(whole ? decoder_.position() - (decoder_.pendingBits() / 8)
                                     : packed_.size());
    }

private:
    void moveIn(std::span<std::byte> guessed) {
        parallelRuns(guessed.size(), 8 << 20, [&](std::size_t first, std::size_t end) {
            std::memcpy(&target_[written_ + first], &guessed[first], end - first);
            discardPages(guessed.subspan(first, end - first));
        });
        written_ += guessed.size();
    }

    bool endsAlike(std::span<const std::byte> guessed) const {
        return std::min(guessed.size(), written_) >= windowSize &&
               asText(guessed.last(windowSize)) == asText(target_.first(written_).last(windowSize));
    }

    std::span<const std::byte> packed_;
    std::span<std::byte> target_;
    SteppingDecoder decoder_;
    std::size_t written_ = 0;
    bool failed_ = false;
};

/// Empty if the header is faulty.
std::span<const std::byte> afterHeader(std::span<const std::byte> packed) {
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->next_in = forIsal(packed.data());
    state->avail_in = static_cast<std::uint32_t>(std::min(packed.size(), stepSize));
    isal_gzip_header gzip{};
    isal_zlib_header zlib{};
    const int status = isGzip(packed) ? isal_read_gzip_header(state.get(), &gzip)
                                      : isal_read_zlib_header(state.get(), &zlib);
    return packed.subspan(status == ISAL_DECOMP_OK
                              ? static_cast<std::size_t>(state->next_in - forIsal(packed.data()))
                              : packed.size());
}

bool matchesTrailer(std::span<const std::byte> contents, std::span<const std::byte> trailer,
                    bool gzip) {
    const std::uint8_t* data = forIsal(contents.data());
    if (gzip) {
        const std::array<std::uint32_t, 2> expected{crc32_gzip_refl(0, data, contents.size()),
                                                    static_cast<std::uint32_t>(contents.size())};
        return asText(trailer).starts_with(asText(std::as_bytes(std::span(expected))));
    }
    return trailer.size() >= 4 && loadOrdered<std::uint32_t>(trailer.data(), true) ==
                                      isal_adler32(1, data, contents.size());
}

} // namespace

std::size_t inflatePieces(std::size_t packedSize) {
    // Each piece is repeated for about this long, and on one thread.
    constexpr double usualRepeat = 1 << 20;
    const double best = std::sqrt(static_cast<double>(packedSize) / usualRepeat);
    return std::clamp<std::size_t>(static_cast<std::size_t>(best), 1, threadCount());
}

bool inflateInParallel(std::span<const std::byte> packed, std::span<std::byte> target,
                       std::size_t pieces) {
    const std::span<const std::byte> data = afterHeader(packed);
    const std::size_t length = data.size() / pieces / stepSize * stepSize;
    if (length == 0) {
        return false;
    }
    TrueOutput output(data, target);
    std::vector<GuessedPiece> guesses(pieces);
    parallelFor(pieces, [&](std::size_t i) {
        if (i == 0) {
            output.advanceTo(length);
        } else {
            guesses[i] =
                guessPiece(data, i * length, i + 1 < pieces ? (i + 1) * length : data.size(),
                           std::min(target.size(), 3 * (target.size() / pieces)));
        }
    });
    for (GuessedPiece& guess : guesses) {
        output.pass(std::move(guess));
    }
    return matchesTrailer(target, output.finish(), isGzip(packed));
}

} // namespace lamina::io
