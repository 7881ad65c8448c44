// The three passes over a bit plane (ITU-T T.800, annex D). Each visits a scattered share of the
// coefficients. Here that share is a bit mask, so no time goes on the others, or on guessing them.

#include "io/dicom/jpeg2000/code_block.hpp"

#include "io/dicom/jpeg2000/contexts.hpp"
#include "io/dicom/jpeg2000/mq_decoder.hpp"

namespace lamina::io::jpeg2000 {
namespace {

/// One bit for each coefficient of a patch of 8 × 4 and its rim: ten columns of six bits. The order
/// of the bits is the order of coding.
using Mask = std::uint64_t;
constexpr Mask topRow = 0'00'02'02'02'02'02'02'02'02'00;
constexpr Mask bottomRow = topRow << 3;
/// From a coefficient's bit back to that of its upper left neighbour.
constexpr int toCorner = 7;

/// The bits that have a neighbour in `mask`.
constexpr Mask besides(Mask mask) {
    const Mask upright = (mask << 1) | (mask >> 1);
    return upright | ((mask | upright) << 6) | ((mask | upright) >> 6);
}

class BlockDecoder {
public:
    explicit BlockDecoder(const CodeBlock& block)
        : significanceContexts_(significanceContexts.at(static_cast<std::size_t>(block.band))) {
        contexts_.fill(startingEstimate(0));
        contexts_[0] = startingEstimate(4);
        contexts_[runContext] = startingEstimate(3);
        contexts_[uniformContext] = startingEstimate(46);
        for (int y = 0; y < block.height; y += 4) {
            for (int x = 0; x < block.width; x += 8) {
                const Mask columns =
                    topRow & ((Mask{64} << (6 * std::min(8, block.width - x))) - 1);
                Patch& patch = patches_.at(patchCount_++);
                patch.place = placeOf(x, y);
                patch.inside = columns * ((1U << std::min(4, block.height - y)) - 1);
                patch.values.fill(0);
            }
        }
    }

    void decode(const CodeBlock& block) {
        MqDecoder coder(block.bytes);
        for (int pass = 2; pass < block.passes + 2; ++pass) {
            const std::uint32_t half = 1U << (block.planes - 1 - (pass / 3));
            if (pass % 3 == 0) {
                coder = propagate(coder, half);
            } else if (pass % 3 == 1) {
                coder = refine(coder, half);
            } else {
                coder = cleanUp(coder, half);
            }
        }
    }

    void write(const CodeBlock& block, std::int32_t* corner, std::size_t stride) const {
        const Patch* patch = patches_.data();
        for (int y = 0; y < block.height; y += 4) {
            for (int x = 0; x < block.width; x += 8, ++patch) {
                for (int row = 0; row < std::min(4, block.height - y); ++row) {
                    std::int32_t* target = corner + ((y + row) * stride) + x;
                    for (int column = 0; column < std::min(8, block.width - x); ++column) {
                        const std::uint32_t value = patch->values[(6 * column) + row];
                        const auto negative = static_cast<std::int32_t>(value) >> 31;
                        const auto magnitude = static_cast<std::int32_t>(value << 1 >> 2);
                        target[column] = (magnitude ^ negative) - negative;
                    }
                }
            }
        }
    }

private:
    static constexpr int across = (CodeBlock::longestSide / 8) + 2;
    static constexpr int down = (CodeBlock::longestSide / 4) + 2;
    /// A mask for each patch, without its rim. Empty ones surround them.
    using Masks = std::array<Mask, std::size_t{across} * down>;

    struct Patch {
        std::size_t place;
        Mask inside;
        /// What this plane's first pass has decided, and what is significant since earlier planes.
        Mask visited = 0;
        Mask earlier = 0;
        Mask refined = 0;
        /// Sign bit and twice the magnitude, which is in the middle of what is not yet known.
        std::array<std::uint32_t, 48> values;
    };

    /// What is known of a patch and its rim while it is being coded.
    struct Known {
        Mask significant;
        Mask negative;
    };

    static std::size_t placeOf(int x, int y) { return (((y / 4) + 1) * across) + (x / 8) + 1; }

    static Mask withRim(const Masks& masks, std::size_t place) {
        const auto column = [&](std::size_t at) {
            return masks[at] | ((masks[at - across] & bottomRow) >> 4) |
                   ((masks[at + across] & topRow) << 4);
        };
        return column(place) | (column(place - 1) >> 48) | (column(place + 1) << 48);
    }

    std::span<Patch> patches() { return std::span(patches_).first(patchCount_); }

    void remember(const Patch& patch, Known known) {
        significant_[patch.place] = known.significant & patch.inside;
        negative_[patch.place] = known.negative & patch.inside;
    }

    [[gnu::always_inline]] bool turnsSignificant(MqDecoder& coder, Known known, int corner) {
        const Mask around = (known.significant >> corner) & 0'07'07'07;
        return coder.decide(contexts_[significanceContexts_[(around | (around >> 9)) & 511]]) != 0;
    }

    [[gnu::always_inline]] void decodeSign(MqDecoder& coder, Patch& patch, Known& known, int corner,
                                           std::uint32_t half) {
        constexpr Mask cross = 0'02'05'02;
        const Mask around =
            ((known.significant >> corner) & cross) + (2 * ((known.negative >> corner) & cross));
        const unsigned context = signContexts[(around | (around >> 9)) & 1023];
        const unsigned negative = coder.decide(contexts_[context >> 1]) ^ (context & 1);
        known.significant |= Mask{1} << toCorner << corner;
        known.negative |= Mask{negative} << toCorner << corner;
        patch.values[corner] = (negative << 31) | (3 * half);
    }

    /// Codes the insignificant coefficients that have a significant neighbour.
    [[gnu::noinline]] MqDecoder propagate(MqDecoder given, std::uint32_t half) {
        MqDecoder coder = given;
        for (Patch& patch : patches()) {
            patch.refined = patch.earlier;
            patch.earlier = significant_[patch.place];
            Known known{withRim(significant_, patch.place), 0};
            const Mask open = (patch.inside & ~known.significant) >> toCorner;
            Mask left = (besides(known.significant) >> toCorner) & open;
            Mask visited = left;
            if (left != 0) {
                known.negative = withRim(negative_, patch.place);
                do {
                    const int corner = std::countr_zero(left);
                    left &= left - 1;
                    if (turnsSignificant(coder, known, corner)) {
                        decodeSign(coder, patch, known, corner, half);
                        constexpr Mask laterNeighbours = 0'03'42;
                        left |= (laterNeighbours << corner) & open;
                        visited |= left;
                    }
                } while (left != 0);
                remember(patch, known);
            }
            patch.visited = visited << toCorner;
        }
        return coder;
    }

    /// Adds a bit to the coefficients that were significant before this plane.
    [[gnu::noinline]] MqDecoder refine(MqDecoder given, std::uint32_t half) {
        MqDecoder coder = given;
        for (Patch& patch : patches()) {
            if (patch.earlier == 0) {
                continue;
            }
            // A coefficient that was refined before takes the third context.
            const Mask again = patch.refined >> toCorner;
            const Mask accompanied =
                (besides(withRim(significant_, patch.place)) >> toCorner) | again;
            for (Mask left = patch.earlier >> toCorner; left != 0; left &= left - 1) {
                const int corner = std::countr_zero(left);
                const Mask context = ((accompanied >> corner) & 1) + ((again >> corner) & 1);
                const unsigned bit = coder.decide(contexts_[firstRefinementContext + context]);
                patch.values[corner] += (2 * bit - 1) * half;
            }
        }
        return coder;
    }

    /// Codes all the rest. A column of four with nothing around it starts with one decision.
    [[gnu::noinline]] MqDecoder cleanUp(MqDecoder given, std::uint32_t half) {
        MqDecoder coder = given;
        for (Patch& patch : patches()) {
            Mask left = (patch.inside & ~significant_[patch.place] & ~patch.visited) >> toCorner;
            if (left == 0) {
                continue;
            }
            Known known{withRim(significant_, patch.place), withRim(negative_, patch.place)};
            const Mask notTops = ~((patch.inside & bottomRow) >> (3 + toCorner));
            do {
                int corner = std::countr_zero(left);
                if (((known.significant >> corner) & 0'77'77'77) + ((notTops >> corner) & 1) != 0) {
                    left &= left - 1;
                    if (!turnsSignificant(coder, known, corner)) {
                        continue;
                    }
                } else if (coder.decide(contexts_[runContext]) == 0) {
                    left &= ~Mask{15} << corner;
                    continue;
                } else {
                    corner += static_cast<int>(2 * coder.decide(contexts_[uniformContext]));
                    corner += static_cast<int>(coder.decide(contexts_[uniformContext]));
                    left &= ~Mask{1} << corner;
                }
                decodeSign(coder, patch, known, corner, half);
            } while (left != 0);
            remember(patch, known);
        }
        return coder;
    }

    const std::array<std::uint8_t, 512>& significanceContexts_;
    std::array<Estimate, contextCount> contexts_;
    Masks significant_{};
    Masks negative_{};
    std::array<Patch, std::size_t{across - 2} * (down - 2)> patches_;
    std::size_t patchCount_ = 0;
};

} // namespace

void decodeBlock(const CodeBlock& block, std::span<std::int32_t> picture, std::size_t stride) {
    BlockDecoder decoder(block);
    decoder.decode(block);
    decoder.write(block, &picture[(block.y * stride) + block.x], stride);
}

} // namespace lamina::io::jpeg2000
