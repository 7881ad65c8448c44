#include "io/volume/raw.hpp"

#include "base/number_scan.hpp"
#include "base/text.hpp"
#include "io/volume/voxel_bytes.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace lamina::io {
namespace {

std::optional<VoxelType> typeInName(const std::filesystem::path& path) {
    using enum VoxelType;
    constexpr std::array<std::pair<std::string_view, VoxelType>, 9> spellings{{
        {"uint8 u8 uchar ubyte", UInt8},
        {"int8 i8 s8", Int8},
        {"uint16 u16 ushort", UInt16},
        {"int16 i16 s16", Int16},
        {"uint32 u32", UInt32},
        {"int32 i32 s32", Int32},
        {"float32 f32 float", Float32},
        {"float64 f64", Float64},
        {"rgb8 rgb", Rgb8},
    }};
    std::string name = lowercase(path.filename().native());
    std::ranges::replace_if(name, [](char c) { return !isDigit(c) && (c < 'a' || c > 'z'); }, ' ');
    for (const std::string_view word : words(name)) {
        for (const auto& [names, type] : spellings) {
            if (isAmong(word, names)) {
                return type;
            }
        }
    }
    return std::nullopt;
}

/// Square slices, as nearly all scanners make, that use up exactly `length` bytes.
std::string sizesThatFit(std::size_t length, std::optional<VoxelType> type) {
    std::vector<std::pair<double, std::string>> fits;
    for (const std::size_t width :
         type ? std::vector{voxelBytes(*type)} : std::vector<std::size_t>{1, 2, 4}) {
        for (std::size_t side = 2; side * side * width <= length; ++side) {
            if (length % (side * side * width) == 0) {
                const std::size_t depth = length / (side * side * width);
                const double oddness =
                    std::abs(std::log2(static_cast<double>(side) / static_cast<double>(depth))) -
                    (std::has_single_bit(side) ? 1.5 : 0);
                fits.emplace_back(oddness,
                                  std::format("{0},{0},{1} ({2}-bit)", side, depth, 8 * width));
            }
        }
    }
    std::ranges::sort(fits);
    std::string list;
    for (std::size_t i = 0; i < std::min<std::size_t>(fits.size(), 6); ++i) {
        list += (i == 0 ? "; sizes that would fit: " : ", ") + fits[i].second;
    }
    return list;
}

/// The type of 16-bit values, unless the sign bit could mean either.
std::optional<VoxelType> typeOf16Bits(const Bytes& values) {
    std::int16_t lowest = 0;
    for (std::size_t i = 0; i < values.size(); i += 2) {
        lowest = std::min(lowest, loadUnaligned<std::int16_t>(&values[i]));
    }
    if (lowest == 0) {
        return VoxelType::UInt16;
    }
    // CT values end a little below zero. Unsigned ones that reach as high pass through 32768.
    return lowest >= -8192 && lowest < -1 ? std::optional(VoxelType::Int16) : std::nullopt;
}

/// Integers read as floats are nearly all denormal or not numbers.
bool looksLikeFloats(const Bytes& values) {
    std::size_t plausible = 0;
    std::size_t absurd = 0;
    for (std::size_t i = 0; i < values.size(); i += 4) {
        const float size = std::abs(loadUnaligned<float>(&values[i]));
        (size > 1e-15F && size < 1e15F ? plausible : absurd) += size > 0 ? 1 : 0;
    }
    return plausible > 10 * absurd;
}

VoxelType typeOfValues(const Bytes& values, std::size_t width) {
    std::optional<VoxelType> type;
    if (width == 1 || width == 3) {
        type = width == 1 ? VoxelType::UInt8 : VoxelType::Rgb8;
    } else if (width == 2) {
        type = typeOf16Bits(values);
    } else if (width == 8 || looksLikeFloats(values)) {
        type = width == 8 ? VoxelType::Float64 : VoxelType::Float32;
    }
    if (!type) {
        throw Error(std::format("its voxels have {0} bits, and could be signed or not; give "
                                "--raw-type int{0} or --raw-type uint{0}",
                                8 * width));
    }
    return *type;
}

} // namespace

std::optional<glm::ivec3> sizeInName(const std::filesystem::path& path) {
    const std::string name = lowercase(path.filename().native());
    const char* end = name.c_str() + name.size();
    for (const char* start = name.c_str(); start != end; ++start) {
        const char* at = start;
        glm::uvec3 size(0);
        const auto takeAxis = [&](std::uint32_t& length) {
            return scanUnsigned(at, end, length) && *std::exchange(at, at + 1) == 'x';
        };
        if (takeAxis(size.x) && takeAxis(size.y) && scanUnsigned(at, end, size.z)) {
            return glm::min(size, glm::uvec3(INT32_MAX));
        }
    }
    return std::nullopt;
}

VolumeData readRaw(const File& file, Reading& reading) {
    const ReadOptions& options = reading.options();
    const std::uint64_t offset = options.rawOffset.value_or(0);
    if (offset >= file.bytes.size()) {
        throw Error(std::format("--raw-offset is {}, but the file has {} bytes", offset,
                                file.bytes.size()));
    }
    const Bytes stored = file.bytes.slice(offset);
    const auto size = options.rawSize ? options.rawSize : sizeInName(file.path);
    const auto type = options.rawType ? options.rawType : typeInName(file.path);
    const auto refuse = [&](std::string_view cause) {
        return Error(
            std::format("{}; give --raw-size X,Y,Z, --raw-type and, for a header, --raw-offset{}",
                        cause, sizesThatFit(stored.size(), type)));
    };
    if (!size) {
        throw refuse("the size of this raw volume is unknown");
    }
    const double count = static_cast<double>(size->x) * size->y * size->z;
    const double width = static_cast<double>(stored.size()) / count;
    const bool usualWidth = width == 1 || width == 2 || width == 3 || width == 4 || width == 8;
    if (type ? width != static_cast<double>(voxelBytes(*type)) : !usualWidth) {
        throw refuse(std::format(
            "{} x {} x {} voxels{} do not match its {} bytes of data", size->x, size->y, size->z,
            type ? std::format(" of {} bits", 8 * voxelBytes(*type)) : "", stored.size()));
    }
    const auto bytes = static_cast<std::size_t>(width);
    const Bytes voxels = toNativeOrder(stored, bytes == 3 ? 1 : bytes,
                                       options.rawEndian.value_or(std::endian::little));
    return {.size = *size, .type = type ? *type : typeOfValues(voxels, bytes), .voxels = voxels};
}

} // namespace lamina::io
