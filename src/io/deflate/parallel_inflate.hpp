#pragma once

#include <functional>
#include <optional>
#include <span>

namespace lamina::io::deflate {

/// The length of the pieces in which deflate data that unpacks to `size` bytes is best shared among
/// the threads here. Nothing if one thread would be as quick.
std::optional<std::size_t> pieceSizeFor(std::size_t packedSize, std::size_t size);

/// Fills `target` from deflate data without a wrapper, and returns what follows that data. Shows
/// the output to `onOutput` in runs, in order, while it is in the cache. Nothing if the data is
/// faulty or of another size, or has a block far longer than usual.
std::optional<std::span<const std::byte>>
inflateInParallel(std::span<const std::byte> packed, std::span<std::byte> target,
                  std::size_t pieceSize,
                  const std::function<void(std::span<const std::byte>)>& onOutput);

} // namespace lamina::io::deflate
