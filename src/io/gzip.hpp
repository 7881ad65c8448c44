#pragma once

#include "io/file.hpp"

namespace lamina::io {

/// Fills `target` from a gzip or zlib stream of any number of members, after dropping its first
/// `skip` bytes. Throws Error if the stream is corrupt or holds less.
void inflateInto(std::span<const std::byte> packed, std::span<std::byte> target,
                 std::size_t skip = 0);

/// Throws Error if `packedSize` bytes of deflate data cannot hold `size` bytes.
void checkExpansion(std::size_t packedSize, double size);

} // namespace lamina::io
