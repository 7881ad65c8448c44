#pragma once

#include <lamina/array.hpp>

#include <filesystem>
#include <string_view>

// The one place that knows how this platform maps files.
namespace lamina::io {

using Bytes = Array<std::byte>;

/// The contents of a regular file; large ones are mapped. Throws Error for anything else.
Bytes readFile(const std::filesystem::path& path);

/// Says that a piece of a file has been read, so that its pages stop counting as our memory.
/// It stays readable. Any other memory is left alone.
void releasePages(std::span<const std::byte> piece);

inline std::string_view asText(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

} // namespace lamina::io
