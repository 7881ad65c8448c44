#include "cpu/voxel_pairs.hpp"

#include "scene/voxels.hpp"

namespace lamina::cpu {

void readVoxelPairs(const VolumeData& volume, int channel, std::span<const std::int32_t> xs,
                    const std::int32_t* rows, float* first, float* second) {
    const auto width = static_cast<std::size_t>(volume.size.x);
    const std::size_t next = width > 1 ? 1 : 0;
    const auto read = [&](auto voxels, std::size_t stride) {
        for (std::size_t i = 0; i < xs.size(); ++i) {
            const std::size_t at =
                (static_cast<std::uint32_t>(rows[i]) * width) + static_cast<std::size_t>(xs[i]);
            first[i] = static_cast<float>(voxels[at * stride]);
            second[i] = static_cast<float>(voxels[(at + next) * stride]);
        }
    };
    if (channel >= 0) {
        read(ScalarVoxels<std::uint8_t>{volume.voxels.data() + channel}, 3);
    } else {
        visitVoxels(volume, [&](auto voxels) { read(voxels, 1); });
    }
}

} // namespace lamina::cpu
