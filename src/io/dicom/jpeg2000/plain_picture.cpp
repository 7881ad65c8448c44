#include "io/dicom/jpeg2000/plain_picture.hpp"

#include "io/dicom/jpeg2000/packets.hpp"

#include <algorithm>
#include <utility>

namespace lamina::io::jpeg2000 {
namespace {

// The two steps of the 5/3 wavelet (ITU-T T.800, F.3.8.1). Only a corrupt stream makes them wrap.
std::int32_t evenSample(std::uint32_t low, std::uint32_t highBefore, std::uint32_t highAfter) {
    return static_cast<std::int32_t>(low -
                                     (static_cast<std::int32_t>(highBefore + highAfter + 2) >> 2));
}

std::int32_t oddSample(std::uint32_t high, std::uint32_t evenBefore, std::uint32_t evenAfter) {
    return static_cast<std::int32_t>(high +
                                     (static_cast<std::int32_t>(evenBefore + evenAfter) >> 1));
}

/// From a row's low half followed by its high half, which it spoils. The ends are mirrored.
void synthesizeRow(std::int32_t* halves, std::size_t width, std::int32_t* target) {
    const std::size_t lows = (width + 1) / 2;
    const std::size_t highs = width / 2;
    std::int32_t* even = halves;
    const std::int32_t* high = halves + lows;
    if (highs > 0) {
        even[0] = evenSample(even[0], high[0], high[0]);
        for (std::size_t i = 1; i < highs; ++i) {
            even[i] = evenSample(even[i], high[i - 1], high[i]);
        }
        if (lows > highs) {
            even[highs] = evenSample(even[highs], high[highs - 1], high[highs - 1]);
        }
    }
    for (std::size_t i = 0; i + 1 < lows; ++i) {
        target[2 * i] = even[i];
        target[(2 * i) + 1] = oddSample(high[i], even[i], even[i + 1]);
    }
    target[2 * (lows - 1)] = even[lows - 1];
    if (lows == highs) {
        target[width - 1] = oddSample(high[highs - 1], even[lows - 1], even[lows - 1]);
    }
}

/// Turns the four bands at the top left of `picture` into one.
void synthesize(std::span<std::int32_t> picture, std::size_t stride, std::size_t width,
                std::size_t height) {
    std::vector<std::int32_t> rows(width * height);
    for (std::size_t y = 0; y < height; ++y) {
        const std::size_t source = (y / 2) + (y % 2 * ((height + 1) / 2));
        synthesizeRow(&picture[source * stride], width, &rows[y * width]);
    }
    const auto lift = [&](std::size_t first, const auto& step, const std::int32_t* neighbours,
                          std::size_t apart) {
        for (std::size_t y = first; y < height; y += 2) {
            const std::int32_t* above = neighbours + ((y > 0 ? y - 1 : 1) * apart);
            const std::int32_t* below = neighbours + ((y + 1 < height ? y + 1 : y - 1) * apart);
            for (std::size_t x = 0; x < width; ++x) {
                picture[(y * stride) + x] = step(rows[(y * width) + x], above[x], below[x]);
            }
        }
    };
    if (height == 1) {
        std::ranges::copy(rows, picture.begin());
        return;
    }
    lift(0, [](auto... values) { return evenSample(values...); }, rows.data(), width);
    lift(1, [](auto... values) { return oddSample(values...); }, picture.data(), stride);
}

} // namespace

std::optional<std::vector<std::int32_t>> decodePlain(std::span<const std::byte> bytes,
                                                     std::size_t columns, std::size_t rows) {
    const std::optional<PlainStream> stream = readPlainStream(bytes);
    if (!stream || std::cmp_not_equal(stream->width, columns) ||
        std::cmp_not_equal(stream->height, rows)) {
        return std::nullopt;
    }
    const auto blocks = collectBlocks(*stream);
    if (!blocks) {
        return std::nullopt;
    }
    std::vector<std::int32_t> picture(columns * rows);
    for (const CodeBlock& block : *blocks) {
        decodeBlock(block, picture, columns);
    }
    for (int resolution = 1; resolution <= stream->levels; ++resolution) {
        synthesize(picture, columns, stream->reduced(stream->width, resolution),
                   stream->reduced(stream->height, resolution));
    }
    const std::int32_t middle = 1 << (stream->precision - 1);
    const std::int32_t shift = stream->isSigned ? 0 : middle;
    for (std::int32_t& sample : picture) {
        sample = std::clamp(sample, -middle, middle - 1) + shift;
    }
    return picture;
}

} // namespace lamina::io::jpeg2000
