#pragma once

#include "io/reading.hpp"

#include <array>
#include <bit>

// The values behind a NRRD, MetaImage or NIfTI header, which differ only in how they say this.
namespace lamina::io {

/// VoxelType's scalars in its order, then those that are kept as doubles.
enum class ValueType { UInt8, Int8, UInt16, Int16, UInt32, Int32, Float32, Float64, UInt64, Int64 };

/// A format's spellings of each ValueType, with commas between.
using ValueTypeNames = std::array<std::string_view, 10>;
std::optional<ValueType> valueTypeNamed(const ValueTypeNames& names, std::string_view name);

enum class Encoding { Raw, Deflate, Text };

/// Three or four channels of bytes are a colour. Others count as time.
enum class AxisRole { Space, Channels, Time };

struct StoredArray {
    struct Axis {
        std::size_t size;
        AxisRole role;
    };

    ValueType type = ValueType::UInt8;
    /// The fastest first. At most three run through space.
    std::vector<Axis> axes = {};
    Encoding encoding = Encoding::Raw;
    std::endian order = std::endian::little;
    long long lineSkip = 0;
    /// Counted after inflating. -1 means that raw values are the end of the file.
    long long byteSkip = 0;
    /// Each holds an equal share of the values, behind its own skipped lines and bytes.
    std::vector<File> files = {};

    void openFiles(std::span<const std::string> names, const std::filesystem::path& header,
                   Reading& reading);
};

/// The size, type and voxels of one time point. Plain voxels stay in their mapped file.
VolumeData readStoredArray(StoredArray array, const std::filesystem::path& header,
                           Reading& reading);

} // namespace lamina::io
