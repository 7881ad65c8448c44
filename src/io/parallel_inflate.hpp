#pragma once

#include <span>

namespace lamina::io {

/// How many pieces are worth inflating side by side here. One means that it is not worth it.
std::size_t inflatePieces(std::size_t packedSize);

/// Fills `target` from a gzip or zlib stream, on up to `pieces` threads. Returns false unless the
/// stream is one member of just that size with the right checksum; `inflateInto` can then say why.
bool inflateInParallel(std::span<const std::byte> packed, std::span<std::byte> target,
                       std::size_t pieces);

} // namespace lamina::io
