#pragma once

#include <optional>
#include <span>
#include <vector>

namespace lamina::io::jpeg2000 {

/// A code stream of the kind that scanners and archives write: one grey tile with the reversible
/// wavelet, whole resolutions as its precincts, and no coding options.
struct PlainStream {
    int width = 0, height = 0;
    int precision = 0;
    bool isSigned = false;
    int levels = 0;
    int layers = 0;
    /// Whether a layer has all resolutions before the next begins, and not the other way round.
    bool layerByLayer = false;
    int blockWidth = 0, blockHeight = 0;
    /// The most bit planes of each band, from the lowest.
    std::vector<int> planes;
    std::span<const std::byte> packets;

    /// A side of the picture at a resolution, from 0 to `levels`.
    int reduced(int side, int resolution) const {
        return ((side - 1) >> (levels - resolution)) + 1;
    }
};

/// Nothing if the stream is of any other kind, or its headers are faulty.
std::optional<PlainStream> readPlainStream(std::span<const std::byte> bytes);

} // namespace lamina::io::jpeg2000
