#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace lamina::io::jpeg2000 {

/// The samples of a grey, reversible JPEG 2000 code stream of that size, row by row. Nothing if it
/// is faulty, or uses more of the standard than a `PlainStream` does.
std::optional<std::vector<std::int32_t>> decodePlain(std::span<const std::byte> bytes,
                                                     std::size_t columns, std::size_t rows);

} // namespace lamina::io::jpeg2000
