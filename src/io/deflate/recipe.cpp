#include "io/deflate/recipe.hpp"

namespace lamina::io::deflate {
namespace {

/// Most runs are short, and one move of a fixed size is quicker than a call. It writes too much.
constexpr std::size_t moveSize = 16;

void move(std::byte* to, const std::byte* from) {
    const auto first = loadUnaligned<std::uint64_t>(from);
    const auto second = loadUnaligned<std::uint64_t>(from + 8);
    std::memcpy(to, &first, 8);
    std::memcpy(to + 8, &second, 8);
}

/// The copy may overlap itself, and then repeats. It may write up to `room` bytes.
[[gnu::noinline]] void copyEarlier(std::byte* to, std::size_t distance, std::size_t length,
                                   std::size_t room) {
    const std::byte* from = to - distance;
    const std::byte* end = to + length;
    const bool roomy = length + moveSize <= room;
    // Once enough is written, whole periods further back are as good.
    std::size_t reach = distance;
    while (length > 0 && reach < moveSize) {
        reach *= 2;
    }
    const std::byte* singlyTo = roomy ? to + std::min(length, reach - distance) : end;
    while (to < singlyTo) {
        *to++ = *from++;
    }
    for (; to < end; to += moveSize) {
        move(to, to - reach);
    }
}

} // namespace

Recipe::Recipe(std::size_t capacity) : steps_(capacity + 8), literals_(steps_.size() + moveSize) {}

void Recipe::restart(std::size_t position) {
    position_ = position;
    stepCount_ = literalCount_ = 0;
    finished_ = false;
}

bool Recipe::addBlock(std::span<const std::byte> packed) {
    BitReader bits(packed, position_);
    const bool last = bits.read(1) != 0;
    const unsigned type = bits.read(2);
    BlockCodes codes;
    if (type == 1) {
        codes.assignFixed();
    }
    const bool hasCodes = type == 1 || (type == 2 && codes.read(bits));
    if (stepCount_ == steps_.size() ||
        !(type == 0 ? addStored(packed, bits) : hasCodes && addCoded(codes, bits))) {
        return false;
    }
    position_ = bits.position();
    finished_ = last;
    return true;
}

bool Recipe::addStored(std::span<const std::byte> packed, BitReader& bits) {
    bits.read(-bits.position() % 8);
    const unsigned length = bits.read(16);
    const unsigned inverted = bits.read(16);
    const std::size_t start = bits.position() / 8;
    if (length + inverted != 0xFFFF || start + length > packed.size() ||
        literalCount_ + length > steps_.size()) {
        return false;
    }
    std::ranges::copy(packed.subspan(start, length), &literals_[literalCount_]);
    literalCount_ += length;
    steps_[stepCount_++] = {static_cast<std::uint32_t>(literalCount_), 0, 0};
    bits = {packed, 8 * (start + length)};
    return true;
}

bool Recipe::addCoded(BlockCodes& codes, BitReader& reader) {
    codes.joinPhrases();
    // Local copies stay in registers.
    BitReader bits = reader;
    std::byte* const literals = literals_.data();
    std::size_t literalCount = literalCount_;
    Step* step = &steps_[stepCount_];
    const auto addPhrase = [&] {
        const Phrase& phrase = codes.phrases[lowBits(bits.peek(), Phrase::bits)];
        const unsigned length = phrase.length;
        const std::uint64_t extra = lowBits(bits.peek(), length) >> phrase.codeLength;
        bits.drop(length);
        std::memcpy(literals + literalCount, &phrase.literals, 2);
        literalCount += phrase.literalCount;
        step->literalsEnd = static_cast<std::uint32_t>(literalCount);
        step->distance = static_cast<std::uint16_t>(phrase.distanceBase + extra);
        step->length = phrase.copyLength;
        step += step->length != 0 ? 1 : 0;
        return length != 0;
    };
    // A round adds at most two steps and four literals.
    const Step* const stepLimit = &steps_[steps_.size() - 2];
    const std::size_t literalLimit = steps_.size() - 4;
    while (step < stepLimit && literalCount < literalLimit) {
        bits.refill();
        addPhrase();
        if (addPhrase()) [[likely]] {
            continue;
        }
        bits.refill();
        const Symbol symbol = codes.literalsAndLengths.find(bits.peek());
        const unsigned value = symbol.take(bits);
        if (symbol.is(SymbolKind::Literal)) {
            literals[literalCount++] = static_cast<std::byte>(value);
        } else if (symbol.is(SymbolKind::Copy)) {
            // An invalid distance is 0, which `follow` refuses.
            const unsigned distance = codes.distances.find(bits.peek()).take(bits);
            step->length = static_cast<std::uint16_t>(value);
            step++->distance = static_cast<std::uint16_t>(distance);
        } else if (symbol.is(SymbolKind::End) && !bits.overrun()) {
            // The last phrase was empty, and has left a step without a copy.
            stepCount_ = step + 1 - steps_.data();
            literalCount_ = literalCount;
            reader = bits;
            return true;
        } else {
            break;
        }
    }
    return false;
}

std::optional<std::size_t> Recipe::follow(std::span<std::byte> target, std::size_t written) const {
    std::byte* const output = target.data();
    const std::byte* const literals = literals_.data();
    const std::size_t size = target.size();
    const std::size_t roomyEnd = size - std::min(size, 2 * moveSize);
    std::size_t literalsDone = 0;
    for (const Step& step : steps_.first(stepCount_)) {
        const std::size_t count = step.literalsEnd - literalsDone;
        const std::size_t length = step.length;
        const std::size_t distance = step.distance;
        const std::size_t copyAt = written + count;
        if ((count | length) < moveSize && length <= distance && distance <= copyAt &&
            written < roomyEnd) [[likely]] {
            move(output + written, literals + literalsDone);
            move(output + copyAt, output + copyAt - distance);
        } else if (copyAt + length > size || distance > copyAt || (distance == 0 && length > 0)) {
            return std::nullopt;
        } else {
            std::copy_n(literals + literalsDone, count, output + written);
            copyEarlier(output + copyAt, distance, length, size - copyAt);
        }
        literalsDone += count;
        written = copyAt + length;
    }
    return written;
}

} // namespace lamina::io::deflate
