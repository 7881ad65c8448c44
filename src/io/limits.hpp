#pragma once

#include <lamina/error.hpp>

#include <cstddef>
#include <format>

// What a file may ask for. Each limit is far above real files; docs/formats.md lists them.
namespace lamina::io::limits {

inline constexpr double imagePixels = 32768.0 * 32768.0;
/// Ear clipping takes quadratic time.
inline constexpr std::size_t concaveCorners = 20'000;

/// For the node graphs of VRML and glTF, where a small file can place one part many times.
inline constexpr int nodeDepth = 200;
inline constexpr std::size_t placedNodes = 2'000'000;
inline constexpr std::size_t placedObjects = 250'000;
inline constexpr std::size_t placedTriangles = 700'000'000;

inline constexpr int zipDepth = 2;
inline constexpr int folderDepth = 8;
inline constexpr std::size_t folderEntries = 500'000;

/// The most that `packed` bytes may unpack to where no volume header states the size.
inline double unpackedBytes(double packed) {
    return (512 << 20) + (200 * packed);
}

inline void checkUnpacked(double packed, double unpacked) {
    if (unpacked > unpackedBytes(packed)) {
        throw Error(
            std::format("its {:.0f} bytes unpack to more than the limit of 512 MiB plus 200 "
                        "times its size",
                        packed));
    }
}

} // namespace lamina::io::limits
