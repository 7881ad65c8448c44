#pragma once

#include <lamina/array.hpp>

#include <filesystem>
#include <string_view>

// The one place that knows how this platform maps files.
namespace lamina::io {

using Bytes = Array<std::byte>;

inline std::string_view asText(std::span<const std::byte> bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// A file whose contents are at hand.
struct File {
    std::filesystem::path path;
    Bytes bytes;

    std::string_view text() const { return asText(bytes); }
};

/// Up to `most` bytes of a regular file; many are mapped. Throws Error for anything else.
Bytes readFile(const std::filesystem::path& path, std::size_t most = SIZE_MAX);

/// Says that a piece of a file has been read, so that its pages stop counting as our memory.
/// It stays readable. Any other memory is left alone.
void releasePages(std::span<const std::byte> piece);

} // namespace lamina::io
