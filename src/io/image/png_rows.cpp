#include "io/image/png_rows.hpp"

#include "base/byte_order.hpp"
#include "io/gzip.hpp"

#include <lamina/error.hpp>

#include <isa-l/crc.h>

#include <cstdlib>

namespace lamina::io {
namespace {

/// The checked contents of the IDAT chunks, joined.
Bytes pixelChunks(const Bytes& file) {
    constexpr std::size_t signature = 8;
    constexpr std::size_t framing = 12;
    const auto word = [&](std::size_t at) { return loadOrdered<std::uint32_t>(&file[at], true); };
    const Buffer<std::byte> joined(file.size());
    std::size_t size = 0;
    for (std::size_t at = signature;
         at + framing <= file.size() && at + framing + word(at) <= file.size();
         at += framing + word(at)) {
        const auto named = file.subspan(at + 4, 4 + std::size_t{word(at)});
        if (asText(named).starts_with("IDAT")) {
            if (crc32_gzip_refl(0, reinterpret_cast<const unsigned char*>(named.data()),
                                named.size()) != word(at + 4 + named.size())) {
                throw Error("bad PNG data: a checksum is wrong");
            }
            std::ranges::copy(named.subspan(4), &joined[size]);
            size += named.size() - 4;
        } else if (size > 0) {
            releasePages(file);
            return joined.share().slice(0, size);
        }
    }
    throw Error("bad PNG data: the file is cut short");
}

/// Whichever neighbour is nearest to left + above - corner, without branches.
int paeth(int left, int above, int corner) {
    const int toLeft = std::abs(above - corner);
    const int toAbove = std::abs(left - corner);
    const int toCorner = std::abs(left + above - (2 * corner));
    const int other = toCorner < toAbove ? corner : above;
    return std::min(toAbove, toCorner) < toLeft ? other : left;
}

/// Adds `predict(left, above, corner)` to each byte. The neighbours stay in registers.
template <std::size_t Step, class Predict>
void addPrediction(std::span<std::uint8_t> row, const std::uint8_t* above, const Predict& predict) {
    std::array<std::uint8_t, Step> left{};
    std::array<std::uint8_t, Step> corner{};
    for (std::size_t x = 0; x < row.size(); x += Step) {
        for (std::size_t c = 0; c < Step; ++c) {
            const std::uint8_t up = above[x + c];
            row[x + c] = left[c] =
                static_cast<std::uint8_t>(row[x + c] + predict(left[c], up, corner[c]));
            corner[c] = up;
        }
    }
}

template <std::size_t Step>
void unfilter(int filter, std::span<std::uint8_t> row, const std::uint8_t* above) {
    switch (filter) {
    case 0: break;
    case 1: addPrediction<Step>(row, above, [](int left, int, int) { return left; }); break;
    case 2:
        std::ranges::transform(row, std::span(above, row.size()), row.begin(), std::plus());
        break;
    case 3:
        addPrediction<Step>(row, above, [](int left, int up, int) { return (left + up) / 2; });
        break;
    case 4:
        addPrediction<Step>(row, above, [](int a, int b, int c) { return paeth(a, b, c); });
        break;
    default: throw Error("bad PNG data: a row has an unknown filter");
    }
}

} // namespace

void readPngRows(const Bytes& file, PngShape shape,
                 const std::function<void(std::size_t, const std::uint8_t*)>& take) {
    const auto restore =
        std::array{unfilter<1>, unfilter<2>, unfilter<3>, unfilter<4>}.at(shape.pixelBytes - 1);
    const std::size_t length = shape.width * shape.pixelBytes;
    std::vector<std::uint8_t> lastRow(length);
    std::size_t y = 0;
    inflateRecords(pixelChunks(file), 1 + length, shape.height, [&](std::span<std::byte> records) {
        const std::uint8_t* above = lastRow.data();
        for (; !records.empty(); records = records.subspan(1 + length)) {
            auto* record = reinterpret_cast<std::uint8_t*>(records.data());
            restore(record[0], {record + 1, length}, above);
            above = record + 1;
            take(y++, above);
        }
        std::copy_n(above, length, lastRow.begin());
    });
}

} // namespace lamina::io
