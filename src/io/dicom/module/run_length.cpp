#include "io/dicom/module/codecs.hpp"

#include "base/memory.hpp"

#include <lamina/error.hpp>

#include <algorithm>
#include <cstdint>

namespace lamina::io {
namespace {

constexpr std::size_t runLengthHeaderSize = 64;

/// Writes `count` bytes, `stride` apart. False if the segment holds fewer; more are padding.
bool unpackSegment(std::span<const std::byte> segment, std::byte* out, std::size_t count,
                   std::size_t stride) {
    std::size_t done = 0;
    for (std::size_t at = 0; done < count && at + 1 < segment.size();) {
        const auto code = std::to_integer<std::size_t>(segment[at++]);
        if (code < 128) {
            const std::size_t length = std::min({code + 1, count - done, segment.size() - at});
            for (std::size_t i = 0; i < length; ++i) {
                out[done++ * stride] = segment[at++];
            }
        } else if (code > 128) {
            for (const std::size_t end = std::min(count, done + 257 - code); done < end; ++done) {
                out[done * stride] = segment[at];
            }
            ++at;
        }
    }
    return done == count;
}

} // namespace

// DICOM PS3.5, annex G. DCMTK's decoder follows the header's offsets without checking them.
void decodeRunLength(std::span<const std::byte> packed, FrameShape shape,
                     std::span<std::byte> target) {
    const std::size_t pixels = shape.columns * shape.rows;
    const std::size_t segments = target.size() / std::max<std::size_t>(pixels, 1);
    const std::size_t width = segments / shape.samples;
    const auto word = [&](std::size_t i) -> std::size_t {
        return loadUnaligned<std::uint32_t>(&packed[4 * i]);
    };
    if (packed.size() < runLengthHeaderSize || word(0) != segments || segments > 15 || width == 0 ||
        pixels * shape.samples * width != target.size()) {
        throw Error("its RLE data is unlike its header");
    }
    for (std::size_t i = 0; i < segments; ++i) {
        const std::size_t first = word(1 + i);
        const std::size_t end = i + 1 < segments ? word(2 + i) : packed.size();
        // Each segment holds one byte of one sample, the highest byte first.
        std::byte* out = &target[(i / width * width) + (width - 1 - (i % width))];
        if (first < runLengthHeaderSize || first > end || end > packed.size() ||
            !unpackSegment(packed.subspan(first, end - first), out, pixels, segments)) {
            throw Error("its RLE data is corrupt");
        }
    }
}

} // namespace lamina::io
