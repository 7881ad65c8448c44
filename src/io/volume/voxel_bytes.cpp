#include "io/volume/voxel_bytes.hpp"

#include "base/memory.hpp"
#include "base/parallel.hpp"

#include <algorithm>

namespace lamina::io {
namespace {

template <std::size_t Width> void reverseEach(std::span<const std::byte> from, std::byte* to) {
    for (std::size_t i = 0; i + Width <= from.size(); i += Width) {
        for (std::size_t k = 0; k < Width; ++k) {
            to[i + k] = from[i + Width - 1 - k];
        }
    }
}

} // namespace

Bytes toNativeOrder(const Bytes& values, std::size_t valueBytes, std::endian order) {
    if (order == std::endian::native || valueBytes == 1) {
        return values;
    }
    const auto wide = valueBytes == 4 ? reverseEach<4> : reverseEach<8>;
    const auto reverse = valueBytes == 2 ? reverseEach<2> : wide;
    const Buffer<std::byte> result(values.size());
    parallelRuns(values.size(), 2 << 20, [&](std::size_t first, std::size_t end) {
        const auto piece = values.subspan(first, end - first);
        reverse(piece, &result[first]);
        releasePages(piece);
    });
    return result.share();
}

Bytes selectVoxels(const Bytes& values, std::size_t valueBytes, const VoxelSelection& selection) {
    const auto& size = selection.size;
    const auto& stride = selection.stride;
    bool packed = selection.channels == 1 || selection.channelStride == 1;
    std::size_t count = selection.channels;
    for (std::size_t axis = 0; axis < 3; ++axis) {
        packed = packed && (size.at(axis) == 1 || stride.at(axis) == count);
        count *= size.at(axis);
    }
    if (packed) {
        return values.slice(selection.first * valueBytes, count * valueBytes);
    }
    const Buffer<std::byte> result(count * valueBytes);
    parallelRuns(size[1] * size[2], 256, [&](std::size_t firstRow, std::size_t endRow) {
        std::byte* out = &result[firstRow * size[0] * selection.channels * valueBytes];
        for (std::size_t row = firstRow; row < endRow; ++row) {
            const std::size_t start =
                selection.first + (row % size[1] * stride[1]) + (row / size[1] * stride[2]);
            for (std::size_t x = 0; x < size[0]; ++x) {
                for (std::size_t c = 0; c < selection.channels; ++c) {
                    const std::size_t at = start + (x * stride[0]) + (c * selection.channelStride);
                    out = std::copy_n(&values[at * valueBytes], valueBytes, out);
                }
            }
        }
    });
    return result.share();
}

} // namespace lamina::io
