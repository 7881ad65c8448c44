#include "output/stills.hpp"

#include "base/memory.hpp"
#include "base/parallel.hpp"

#include <lamina/error.hpp>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>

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
    chunk.insert(chunk.end(), data.begin(), data.end());
    appendBigEndian(chunk, crc32_gzip_refl(0, &chunk[4], chunk.size() - 4));
    return Array<std::uint8_t>(std::move(chunk)).bytes();
}

/// Each row as its difference from the row above, behind the byte that says so.
template <std::size_t Channels> Buffer<std::uint8_t> filterRows(const Picture& picture) {
    constexpr std::uint8_t upFilter = 2;
    const auto width = static_cast<std::size_t>(picture.size.x);
    const auto height = static_cast<std::size_t>(picture.size.y);
    const std::size_t stride = (width * Channels) + 1;
    const Buffer<std::uint8_t> rows(stride * height);
    const std::vector<Rgba> black(width, Rgba(0));
    parallelRuns(height, 64, [&](std::size_t first, std::size_t end) {
        for (std::size_t y = first; y < end; ++y) {
            const std::uint8_t* row = &picture.pixels[y * width].r;
            const std::uint8_t* above = y == 0 ? &black[0].r : row - (4 * width);
            std::uint8_t* out = &rows[y * stride];
            *out++ = upFilter;
            for (std::size_t x = 0; x < width; ++x) {
                for (std::size_t c = 0; c < Channels; ++c) {
                    *out++ = static_cast<std::uint8_t>(row[(4 * x) + c] - above[(4 * x) + c]);
                }
            }
        }
    });
    return rows;
}

} // namespace

// The PNG libraries deflate with zlib, which takes longer than drawing the picture does.
Pieces encodePng(const Picture& picture) {
    const bool opaque = Image(picture).opaque();
    const Buffer<std::uint8_t> rows = opaque ? filterRows<3>(picture) : filterRows<4>(picture);

    std::vector<std::uint8_t> header;
    appendBigEndian(header, static_cast<std::size_t>(picture.size.x));
    appendBigEndian(header, static_cast<std::size_t>(picture.size.y));
    constexpr std::uint8_t rgb = 2;
    constexpr std::uint8_t rgba = 6;
    header.insert(header.end(), {8, opaque ? rgb : rgba, 0, 0, 0});
    Pieces file{Array<std::uint8_t>{0x89, 'P', 'N', 'G', '\r', '\n', 0x1A, '\n'}.bytes(),
                pngChunk("IHDR", header)};

    const auto stream = std::make_unique<isal_zstream>();
    const Buffer<std::uint8_t> workspace(ISAL_DEF_LVL1_DEFAULT);
    const Buffer<std::uint8_t> packed(1 << 18);
    isal_deflate_init(stream.get());
    stream->level = 1;
    stream->level_buf = workspace.data();
    stream->level_buf_size = static_cast<std::uint32_t>(workspace.size());
    stream->gzip_flag = IGZIP_ZLIB;
    stream->end_of_stream = 1;
    stream->next_in = rows.data();
    stream->avail_in = static_cast<std::uint32_t>(rows.size());
    while (stream->internal_state.state != ZSTATE_END) {
        stream->next_out = packed.data();
        stream->avail_out = static_cast<std::uint32_t>(packed.size());
        if (rows.size() > UINT32_MAX || isal_deflate(stream.get()) != COMP_OK) {
            throw Error("cannot compress the picture");
        }
        file.push_back(pngChunk("IDAT", packed.first(packed.size() - stream->avail_out)));
    }
    file.push_back(pngChunk("IEND", {}));
    return file;
}

} // namespace lamina::output
