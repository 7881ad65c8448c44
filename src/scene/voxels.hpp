#pragma once

#include "base/memory.hpp"

#include <lamina/volume.hpp>

#include <algorithm>
#include <array>
#include <cstdint>

namespace lamina {

/// Reads the stored values of a volume whose type is known.
template <class T> struct ScalarVoxels {
    using Value = T;
    const std::byte* data;
    T operator[](std::size_t index) const { return loadUnaligned<T>(data + (index * sizeof(T))); }
    template <std::size_t Count> std::array<T, Count> run(std::size_t first) const {
        return loadUnaligned<std::array<T, Count>>(data + (first * sizeof(T)));
    }
};

struct RgbVoxels {
    using Value = std::uint8_t;
    const std::byte* data;
    Value operator[](std::size_t index) const {
        const std::byte* rgb = data + (3 * index);
        return static_cast<Value>(std::max({rgb[0], rgb[1], rgb[2]}));
    }
    template <std::size_t Count> std::array<Value, Count> run(std::size_t first) const {
        std::array<Value, Count> values{};
        std::ranges::generate(values, [&] { return (*this)[first++]; });
        return values;
    }
};

/// Calls `visitor` with the reader for the volume's type.
template <class Visitor> decltype(auto) visitVoxels(const VolumeData& volume, Visitor&& visitor) {
    const std::byte* data = volume.voxels.data();
    switch (volume.type) {
    case VoxelType::UInt8: return visitor(ScalarVoxels<std::uint8_t>{data});
    case VoxelType::Int8: return visitor(ScalarVoxels<std::int8_t>{data});
    case VoxelType::UInt16: return visitor(ScalarVoxels<std::uint16_t>{data});
    case VoxelType::Int16: return visitor(ScalarVoxels<std::int16_t>{data});
    case VoxelType::UInt32: return visitor(ScalarVoxels<std::uint32_t>{data});
    case VoxelType::Int32: return visitor(ScalarVoxels<std::int32_t>{data});
    case VoxelType::Float32: return visitor(ScalarVoxels<float>{data});
    case VoxelType::Float64: return visitor(ScalarVoxels<double>{data});
    case VoxelType::Rgb8: break;
    }
    return visitor(RgbVoxels{data});
}

inline std::size_t voxelIndex(const VolumeData& volume, glm::ivec3 at) {
    const glm::vec<3, std::size_t> size(volume.size);
    const glm::vec<3, std::size_t> index(at);
    return (((index.z * size.y) + index.y) * size.x) + index.x;
}

/// For code that reads few voxels.
inline double storedValue(const VolumeData& volume, std::size_t index) {
    return visitVoxels(volume, [&](auto voxels) { return static_cast<double>(voxels[index]); });
}

} // namespace lamina
