#pragma once

#include "io/file.hpp"

#include <functional>

namespace lamina::io {

inline bool isGzip(std::span<const std::byte> bytes) {
    return asText(bytes).starts_with("\x1F\x8B\x08");
}

std::filesystem::path withoutGzSuffix(const std::filesystem::path& path);

/// Fills `target` from a gzip or zlib stream of any number of members. The `before` and `after`
/// bytes around it are checked and dropped; without them, all threads help. Throws Error if the
/// stream is corrupt or holds less.
void inflateInto(std::span<const std::byte> packed, std::span<std::byte> target,
                 std::size_t before = 0, std::size_t after = 0);

/// The same for deflate data without a wrapper, as in a zip file.
void inflateBareInto(std::span<const std::byte> packed, std::span<std::byte> target);

/// Hands `count` records of `size` bytes from a zlib stream to `take`, several at a time.
void inflateRecords(std::span<const std::byte> packed, std::size_t size, std::size_t count,
                    const std::function<void(std::span<std::byte>)>& take);

/// Up to `size` bytes from the start of a gzip stream.
Bytes gunzipStart(std::span<const std::byte> packed, std::size_t size);

/// A whole gzip stream. Throws Error past `limits::unpackedBytes`.
Bytes gunzip(std::span<const std::byte> packed);

/// Throws Error if `packedSize` bytes of deflate data cannot hold `size` bytes.
void checkExpansion(std::size_t packedSize, double size);

} // namespace lamina::io
