#include "io/gzip.hpp"

#include "base/byte_order.hpp"
#include "base/text.hpp"
#include "io/deflate/parallel_inflate.hpp"
#include "io/limits.hpp"

#include <lamina/error.hpp>

#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <format>

namespace lamina::io {
namespace {

std::uint8_t* forIsal(const std::byte* bytes) {
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): ISA-L does not write to its input
    return reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(bytes));
}

class Inflater {
public:
    explicit Inflater(std::span<const std::byte> packed, bool bare = false) : rest_(packed) {
        startMember(bare ? ISAL_DEFLATE : isGzip(packed) ? ISAL_GZIP : ISAL_ZLIB);
    }

    void fill(std::span<std::byte> target, std::size_t before, std::size_t after) {
        std::size_t found = drop(before);
        found += read(target);
        found += drop(after);
        if (found < before + target.size() + after) {
            throw Error(
                std::format("the compressed data holds {} bytes, but the header promises {}", found,
                            before + target.size() + after));
        }
        // The checksum is only met at the end of the stream.
        drop(1 << 12);
    }

    std::size_t drop(std::size_t size) {
        const Buffer<std::byte> scratch(std::min<std::size_t>(size, 1 << 20));
        std::size_t done = 0;
        for (std::size_t count = 1; done < size && count != 0; done += count) {
            count = read(scratch.first(std::min(size - done, scratch.size())));
        }
        return done;
    }

    /// Fills as much of `target` as the stream can, and returns that length.
    std::size_t read(std::span<std::byte> target) {
        // Short steps let us give back the input's pages as we go.
        constexpr std::size_t step = 4 << 20;
        std::size_t done = 0;
        while (done < target.size()) {
            if (state_->block_state == ISAL_BLOCK_FINISH) {
                if (!isGzip(rest_)) {
                    break;
                }
                startMember(ISAL_GZIP);
            }
            const auto offered = static_cast<std::uint32_t>(std::min(rest_.size(), step));
            const auto room = static_cast<std::uint32_t>(std::min(target.size() - done, 4 * step));
            state_->next_in = forIsal(rest_.data());
            state_->avail_in = offered;
            state_->next_out = forIsal(&target[done]);
            state_->avail_out = room;
            if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) {
                throw Error(std::format("the compressed data is corrupt, near its byte {}", used_));
            }
            const std::size_t taken = offered - state_->avail_in;
            releasePages(rest_.first(taken));
            rest_ = rest_.subspan(taken);
            used_ += taken;
            done += room - state_->avail_out;
            if (taken == 0 && room == state_->avail_out &&
                state_->block_state != ISAL_BLOCK_FINISH) {
                throw Error(std::format("the compressed data is cut short after {} bytes", used_));
            }
        }
        return done;
    }

private:
    void startMember(unsigned wrapper) {
        isal_inflate_init(state_.get());
        state_->crc_flag = wrapper;
    }

    std::span<const std::byte> rest_;
    std::size_t used_ = 0;
    std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
};

/// Empty if the header is faulty.
std::span<const std::byte> afterHeader(std::span<const std::byte> packed) {
    const auto state = std::make_unique<inflate_state>();
    isal_inflate_init(state.get());
    state->next_in = forIsal(packed.data());
    state->avail_in = static_cast<std::uint32_t>(std::min<std::size_t>(packed.size(), 1 << 20));
    isal_gzip_header gzip{};
    isal_zlib_header zlib{};
    const int status = isGzip(packed) ? isal_read_gzip_header(state.get(), &gzip)
                                      : isal_read_zlib_header(state.get(), &zlib);
    return packed.subspan(status == ISAL_DECOMP_OK
                              ? static_cast<std::size_t>(state->next_in - forIsal(packed.data()))
                              : packed.size());
}

/// False unless threads are worth it, and the stream is one member of just that size with the
/// right checksum. An Inflater can then read it, or say what is wrong.
bool filledByThreads(std::span<const std::byte> packed, std::span<std::byte> target) {
    const auto pieceSize = deflate::pieceSizeFor(packed.size(), target.size());
    if (!pieceSize) {
        return false;
    }
    const bool gzip = isGzip(packed);
    std::uint32_t checksum = gzip ? 0 : 1;
    const auto trailer = deflate::inflateInParallel(
        afterHeader(packed), target, *pieceSize, [&](std::span<const std::byte> run) {
            checksum =
                (gzip ? crc32_gzip_refl : isal_adler32)(checksum, forIsal(run.data()), run.size());
        });
    if (!trailer || trailer->size() < (gzip ? 8 : 4) || isGzip(trailer->subspan(gzip ? 8 : 4))) {
        return false;
    }
    return loadOrdered<std::uint32_t>(trailer->data(), !gzip) == checksum &&
           (!gzip || loadUnaligned<std::uint32_t>(&(*trailer)[4]) ==
                         static_cast<std::uint32_t>(target.size()));
}

} // namespace

std::filesystem::path withoutGzSuffix(const std::filesystem::path& path) {
    return lowercase(path.extension().native()) == ".gz" ? path.parent_path() / path.stem() : path;
}

void inflateInto(std::span<const std::byte> packed, std::span<std::byte> target, std::size_t before,
                 std::size_t after) {
    if (before + after > 0 || !filledByThreads(packed, target)) {
        Inflater(packed).fill(target, before, after);
    }
}

void inflateBareInto(std::span<const std::byte> packed, std::span<std::byte> target) {
    const auto pieceSize = deflate::pieceSizeFor(packed.size(), target.size());
    if (!pieceSize || !deflate::inflateInParallel(packed, target, *pieceSize, [](auto) {})) {
        Inflater(packed, true).fill(target, 0, 0);
    }
}

void inflateRecords(std::span<const std::byte> packed, std::size_t size, std::size_t count,
                    const std::function<void(std::span<std::byte>)>& take) {
    constexpr std::size_t cacheSize = 256 << 10;
    const Buffer<std::byte> buffer(size * std::min(count, 1 + (cacheSize / size)));
    Inflater inflater(packed);
    for (std::size_t left = size * count; left > 0;) {
        const auto records = buffer.first(std::min(left, buffer.size()));
        if (inflater.read(records) < records.size()) {
            throw Error("the compressed data holds less than the header promises");
        }
        take(records);
        left -= records.size();
    }
}

Bytes gunzipStart(std::span<const std::byte> packed, std::size_t size) {
    const Buffer<std::byte> start(size);
    return start.share().slice(0, Inflater(packed).read(start));
}

Bytes gunzip(std::span<const std::byte> packed) {
    // The trailer states the size of the last member, which is nearly always the only one.
    constexpr std::size_t usualRatio = 50;
    const std::size_t stated =
        packed.size() < 4 ? 0 : loadUnaligned<std::uint32_t>(packed.last(4).data());
    const Buffer<std::byte> guess(std::min(stated, usualRatio * packed.size()));
    if (filledByThreads(packed, guess)) {
        return guess.share();
    }
    Inflater inflater(packed);
    const std::size_t found = inflater.read(guess);
    // What the guess leaves over is counted before it gets any memory.
    const auto packedSize = static_cast<double>(packed.size());
    const std::size_t more =
        inflater.drop(static_cast<std::size_t>(limits::unpackedBytes(packedSize)) - found + 1);
    limits::checkUnpacked(packedSize, static_cast<double>(found + more));
    return more == 0 ? guess.share().slice(0, found) : gunzipStart(packed, found + more);
}

void checkExpansion(std::size_t packedSize, double size) {
    constexpr double bestDeflateRatio = 1032;
    if (size > bestDeflateRatio * static_cast<double>(packedSize)) {
        throw Error(
            std::format("the header promises {:.0f} bytes, which {} compressed bytes cannot hold",
                        size, packedSize));
    }
}

} // namespace lamina::io
