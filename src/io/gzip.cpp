#include "io/gzip.hpp"

#include <lamina/error.hpp>

#include <fmt/core.h>
#include <isa-l/igzip_lib.h>

#include <algorithm>
#include <array>

namespace lamina::io {
namespace {

class Inflater {
public:
    explicit Inflater(std::span<const std::byte> packed) : rest_(packed) { startMember(); }

    /// Fills as much of `target` as the stream can, and returns that length.
    std::size_t read(std::span<std::byte> target) {
        // Short steps let us give back the input's pages as we go.
        constexpr std::size_t step = 4 << 20;
        std::size_t done = 0;
        while (done < target.size()) {
            if (state_->block_state == ISAL_BLOCK_FINISH) {
                if (!isGzip()) {
                    break;
                }
                startMember();
            }
            const auto offered = static_cast<std::uint32_t>(std::min(rest_.size(), step));
            const auto room = static_cast<std::uint32_t>(std::min(target.size() - done, 4 * step));
            // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): ISA-L only reads it
            state_->next_in = reinterpret_cast<std::uint8_t*>(const_cast<std::byte*>(rest_.data()));
            state_->avail_in = offered;
            state_->next_out = reinterpret_cast<std::uint8_t*>(&target[done]);
            state_->avail_out = room;
            if (isal_inflate(state_.get()) != ISAL_DECOMP_OK) {
                throw Error(fmt::format("the compressed data is corrupt, near its byte {}", used_));
            }
            const std::size_t taken = offered - state_->avail_in;
            releasePages(rest_.first(taken));
            rest_ = rest_.subspan(taken);
            used_ += taken;
            done += room - state_->avail_out;
            if (taken == 0 && room == state_->avail_out &&
                state_->block_state != ISAL_BLOCK_FINISH) {
                throw Error(fmt::format("the compressed data is cut short after {} bytes", used_));
            }
        }
        return done;
    }

private:
    bool isGzip() const { return asText(rest_).starts_with("\x1F\x8B"); }

    void startMember() {
        isal_inflate_init(state_.get());
        state_->crc_flag = isGzip() ? ISAL_GZIP : ISAL_ZLIB;
    }

    std::span<const std::byte> rest_;
    std::size_t used_ = 0;
    std::unique_ptr<inflate_state> state_ = std::make_unique<inflate_state>();
};

} // namespace

void inflateInto(std::span<const std::byte> packed, std::span<std::byte> target, std::size_t skip) {
    Inflater inflater(packed);
    std::array<std::byte, 1 << 14> scratch{};
    std::size_t found = 0;
    for (std::size_t count = 1; found < skip && count != 0; found += count) {
        count = inflater.read(std::span(scratch).first(std::min(skip - found, scratch.size())));
    }
    found += inflater.read(target);
    if (found < skip + target.size()) {
        throw Error(fmt::format("the compressed data holds {} bytes, but the header promises {}",
                                found, skip + target.size()));
    }
    // The checksum is only met at the end of the stream.
    inflater.read(scratch);
}

void checkExpansion(std::size_t packedSize, double size) {
    constexpr double bestDeflateRatio = 1032;
    if (size > bestDeflateRatio * static_cast<double>(packedSize)) {
        throw Error(
            fmt::format("the header promises {:.0f} bytes, which {} compressed bytes cannot hold",
                        size, packedSize));
    }
}

} // namespace lamina::io
