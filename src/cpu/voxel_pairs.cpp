#include "cpu/voxel_pairs.hpp"

#include "scene/voxels.hpp"

namespace lamina::cpu {
namespace {

template <class Word> struct PackedPairs {
    const std::byte* data;

    void operator()(std::size_t voxel, Pairs& to, std::size_t sample) const {
        to[sample] =
            static_cast<std::int32_t>(loadUnaligned<Word>(data + (voxel * (sizeof(Word) / 2))));
    }
};

struct StoredFloatPairs {
    const std::byte* data;

    void operator()(std::size_t voxel, Pairs& to, std::size_t sample) const {
        std::memcpy(&to[2 * sample], data + (voxel * sizeof(float)), 2 * sizeof(float));
    }
};

template <class Voxels> struct ConvertedPairs {
    Voxels voxels;
    std::size_t stride;
    std::size_t next;

    void operator()(std::size_t voxel, Pairs& to, std::size_t sample) const {
        const std::array<float, 2> pair{static_cast<float>(voxels[voxel * stride]),
                                        static_cast<float>(voxels[(voxel + next) * stride])};
        std::memcpy(&to[2 * sample], pair.data(), sizeof pair);
    }
};

/// Calls `visitor` with what copies one pair of this volume.
template <class Visitor> void visitPairs(const VolumeData& volume, int channel, Visitor visitor) {
    const std::byte* data = volume.voxels.data();
    const std::size_t next = volume.size.x > 1 ? 1 : 0;
    if (packedBits(volume) == 8) {
        visitor(PackedPairs<std::uint16_t>{data});
    } else if (packedBits(volume) == 16) {
        visitor(PackedPairs<std::uint32_t>{data});
    } else if (volume.type == VoxelType::Float32 && next != 0) {
        visitor(StoredFloatPairs{data});
    } else if (channel >= 0) {
        visitor(ConvertedPairs<ScalarVoxels<std::uint8_t>>{{data + channel}, 3, next});
    } else {
        visitVoxels(volume, [&](auto voxels) {
            visitor(ConvertedPairs<decltype(voxels)>{voxels, 1, next});
        });
    }
}

/// The distances between neighbouring voxels. That along an axis of one voxel is 0.
struct VoxelSteps {
    explicit VoxelSteps(const VolumeData& volume)
        : width(static_cast<std::size_t>(volume.size.x)), y(volume.size.y > 1 ? width : 0),
          z(volume.size.z > 1 ? width * static_cast<std::size_t>(volume.size.y) : 0) {}

    std::size_t width, y, z;
};

/// Copies the pairs at the given distances from each cell, which may wrap around.
template <class Copy, std::size_t Count>
[[gnu::noinline]] void copyPairs(Copy copy, const CellBatch& cells, std::size_t width,
                                 const std::array<std::size_t, Count>& distances,
                                 Pairs* __restrict pairs) {
    for (std::size_t i = 0, count = cells.count; i < count; ++i) {
        const std::size_t first = (static_cast<std::uint32_t>(cells.row[i]) * width) +
                                  static_cast<std::uint32_t>(cells.x[i]);
#pragma GCC unroll 16
        for (std::size_t pair = 0; pair < Count; ++pair) {
            copy(first + distances[pair], pairs[pair], i);
        }
    }
}

} // namespace

int packedBits(const VolumeData& volume) {
    const std::size_t bytes = voxelBytes(volume.type);
    return bytes <= 2 && volume.size.x > 1 ? 8 * static_cast<int>(bytes) : 0;
}

void copyCells(const VolumeData& volume, int channel, const CellBatch& cells,
               std::array<Pairs, 4>& pairs) {
    const auto [width, y, z] = VoxelSteps(volume);
    const std::array<std::size_t, 4> distances{0, y, z, y + z};
    visitPairs(volume, channel, [&, width = width](auto copy) {
        copyPairs(copy, cells, width, distances, pairs.data());
    });
}

void copySurroundings(const VolumeData& volume, const CellBatch& cells,
                      std::array<Pairs, 16>& pairs) {
    const auto [width, y, z] = VoxelSteps(volume);
    const std::array<std::size_t, 16> distances{
        -std::size_t{1}, y - 1, z - 1,     y + z - 1, 1,     y + 1, z + 1,      y + z + 1, -y,
        2 * y,           z - y, 2 * y + z, -z,        y - z, 2 * z, y + (2 * z)};
    visitPairs(volume, -1, [&, width = width](auto copy) {
        copyPairs(copy, cells, width, distances, pairs.data());
    });
}

} // namespace lamina::cpu
