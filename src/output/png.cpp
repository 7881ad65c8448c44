#include "output/stills.hpp"

#include "base/memory.hpp"
#include "base/parallel.hpp"

#include <lamina/error.hpp>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <zlib.h>

#include <algorithm>
#include <array>

namespace lamina::output {
namespace {

void appendBigEndian(std::vector<std::uint8_t>& out, std::size_t value) {
    for (const int shift : {24, 16, 8, 0}) {
        out.push_back(static_cast<std::uint8_t>(value >> shift));
    }
}

Array<std::byte> pngChunk(std::string_view type, std::span<const std::uint8_t> data) {
    std::vector<std::uint8_t> chunk;
    chunk.reserve(data.size() + 12);
    appendBigEndian(chunk, data.size());
    std::ranges::copy(type, std::back_inserter(chunk));
    chunk.append_range(data);
    appendBigEndian(chunk, crc32_gzip_refl(0, &chunk[4], chunk.size() - 4));
    return Array<std::uint8_t>(std::move(chunk)).bytes();
}

/// Each row as its difference from the row above, behind the byte that says so.
Buffer<std::uint8_t> filterRows(const Picture& picture, std::size_t channels, std::size_t first,
                                std::size_t end) {
    constexpr std::uint8_t upFilter = 2;
    const auto width = static_cast<std::size_t>(picture.size.x);
    const std::size_t length = ((width * channels) + 1) * (end - first);
    // Every pixel is stored with its alpha, which the next may overwrite, so one byte is spare.
    const Buffer<std::uint8_t> rows(length + 1);
    std::vector<std::uint8_t> differences(4 * width);
    const std::vector<std::uint8_t> black(4 * width);
    std::uint8_t* out = rows.data();
    for (std::size_t y = first; y < end; ++y) {
        const std::uint8_t* row = &picture.pixels[y * width].r;
        std::transform(row, row + (4 * width), y == 0 ? black.data() : row - (4 * width),
                       differences.data(), std::minus());
        *out++ = upFilter;
        for (const std::uint8_t* in = differences.data(), *stop = in + (4 * width); in != stop;
             in += 4, out += channels) {
            std::memcpy(out, in, 4);
        }
    }
    return rows;
}

/// Some rows, deflated on their own so that strips can be made in parallel and joined.
struct Strip {
    Array<std::byte> chunk;
    std::size_t length = 0;
    std::uint32_t adler = 0;
};

Strip deflateStrip(std::span<std::uint8_t> rows, bool isLast) {
    const auto stream = std::make_unique_for_overwrite<isal_zstream>();
    const Buffer<std::uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
    const Buffer<std::uint8_t> packed(compressBound(rows.size()) + ISAL_DEF_MAX_HDR_SIZE);
    isal_deflate_stateless_init(stream.get());
    stream->level = 1;
    stream->level_buf = workspace.data();
    stream->level_buf_size = static_cast<std::uint32_t>(workspace.size());
    stream->flush = FULL_FLUSH;
    stream->end_of_stream = isLast ? 1 : 0;
    stream->next_in = rows.data();
    stream->avail_in = static_cast<std::uint32_t>(rows.size());
    stream->next_out = packed.data();
    stream->avail_out = static_cast<std::uint32_t>(packed.size());
    if (isal_deflate_stateless(stream.get()) != COMP_OK) {
        throw Error("cannot compress the picture");
    }
    return {pngChunk("IDAT", packed.first(stream->total_out)), rows.size(),
            isal_adler32(1, rows.data(), rows.size())};
}

} // namespace

// The PNG libraries deflate with zlib, which takes longer than drawing the picture does.
Pieces encodePng(const Picture& picture) {
    const bool opaque = Image(picture).opaque();
    const std::size_t channels = opaque ? 3 : 4;
    const auto width = static_cast<std::size_t>(picture.size.x);
    const auto height = static_cast<std::size_t>(picture.size.y);

    std::vector<std::uint8_t> header;
    appendBigEndian(header, width);
    appendBigEndian(header, height);
    constexpr std::uint8_t rgb = 2;
    constexpr std::uint8_t rgba = 6;
    header.insert(header.end(), {8, opaque ? rgb : rgba, 0, 0, 0});
    constexpr std::array<std::uint8_t, 2> zlibHeader{0x78, 0x01};
    Pieces file{Array<std::uint8_t>{0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'}.bytes(),
                pngChunk("IHDR", header), pngChunk("IDAT", zlibHeader)};

    constexpr std::size_t stripPixels = 1 << 16;
    const auto makeStrip = [&](std::size_t first, std::size_t end) {
        const Buffer<std::uint8_t> rows = filterRows(picture, channels, first, end);
        return deflateStrip(rows.first(rows.size() - 1), end == height);
    };
    uLong adler = 1;
    for (const Strip& strip : mapRuns(height, 1 + (stripPixels / width), makeStrip)) {
        file.push_back(strip.chunk);
        adler = adler32_combine(adler, strip.adler, static_cast<z_off_t>(strip.length));
    }
    std::vector<std::uint8_t> checksum;
    appendBigEndian(checksum, adler);
    file.insert(file.end(), {pngChunk("IDAT", checksum), pngChunk("IEND", {})});
    return file;
}

} // namespace lamina::output
