#include "io/volume/stored_array.hpp"

#include "base/text.hpp"
#include "io/gzip.hpp"
#include "io/text_file.hpp"
#include "io/volume/voxel_bytes.hpp"
#include "scene/voxels.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace lamina::io {
namespace {

VoxelType keptType(const StoredArray& array) {
    return static_cast<VoxelType>(std::min(array.type, ValueType::Float64));
}

double valueCount(const StoredArray& array) {
    double count = 1;
    for (const StoredArray::Axis& axis : array.axes) {
        count *= static_cast<double>(axis.size);
    }
    return count;
}

double byteCount(const StoredArray& array) {
    return valueCount(array) * static_cast<double>(voxelBytes(keptType(array)));
}

VoxelSelection selectionOf(const StoredArray& array, const std::filesystem::path& header,
                           Reading& reading) {
    VoxelSelection selection;
    std::vector<std::pair<std::size_t, std::size_t>> timeAxes;
    std::size_t times = 1;
    std::size_t stride = 1;
    std::size_t spatial = 0;
    for (const auto& [size, role] : array.axes) {
        if (role == AxisRole::Space) {
            selection.size.at(spatial) = size;
            selection.stride.at(spatial++) = stride;
        } else if (role == AxisRole::Channels && selection.channels == 1 &&
                   array.type == ValueType::UInt8 && (size == 3 || size == 4)) {
            selection.channels = 3;
            selection.channelStride = stride;
        } else {
            timeAxes.emplace_back(size, stride);
            times *= size;
        }
        stride *= size;
    }
    std::size_t time = reading.chooseTime(header, times);
    for (const auto& [size, step] : timeAxes) {
        selection.first += time % size * step;
        time /= size;
    }
    return selection;
}

/// How many values lie from the first selected one to the last.
std::size_t reachOf(const VoxelSelection& selection) {
    std::size_t reach = 1 + ((selection.channels - 1) * selection.channelStride);
    for (std::size_t axis = 0; axis < 3; ++axis) {
        reach += (selection.size.at(axis) - 1) * selection.stride.at(axis);
    }
    return reach;
}

void parseValues(std::string_view text, VoxelType type, std::span<std::byte> target) {
    const std::size_t count = target.size() / voxelBytes(type);
    std::size_t done = 0;
    const auto take = [&](std::span<const double> numbers) {
        visitVoxels({.type = type}, [&](auto voxels) {
            using Value = decltype(voxels)::Value;
            using Limits = std::numeric_limits<Value>;
            for (const double number : numbers.first(std::min(numbers.size(), count - done))) {
                if (Limits::is_integer &&
                    !(number >= Limits::lowest() && number <= Limits::max())) {
                    throw Error(
                        std::format("value {} is {:.15g}, which the header's type cannot hold",
                                    done + 1, number));
                }
                const auto value = static_cast<Value>(number);
                std::memcpy(&target[done++ * sizeof value], &value, sizeof value);
            }
        });
    };
    const char* fault = scanNumberList(text, take);
    if (done < count) {
        throw Error(
            std::format("value {} of {} is {}", done + 1, count,
                        fault == nullptr ? "missing; the data is cut short" : "not a number"));
    }
}

/// What follows a data file's skipped lines and bytes. It is checked to be long enough.
Bytes payloadOf(const Bytes& file, const StoredArray& array, double size) {
    std::size_t start = 0;
    for (long long lines = array.lineSkip; lines > 0 && start < file.size(); --lines) {
        start = std::min(asText(file).find('\n', start), file.size() - 1) + 1;
    }
    Bytes rest = file.slice(start);
    const auto skip = static_cast<double>(array.byteSkip);
    if (array.encoding == Encoding::Deflate) {
        checkExpansion(rest.size(), skip + size);
        return rest;
    }
    const auto held = static_cast<double>(rest.size());
    if (held < std::max(skip, 0.0) + size) {
        throw Error(std::format(
            "the data is cut short: the header promises {:.0f} bytes, and there are {:.0f}", size,
            std::max(0.0, held - std::max(skip, 0.0))));
    }
    return rest.slice(static_cast<std::size_t>(skip < 0 ? held - size : skip));
}

void keepPayloads(StoredArray& array) {
    const auto pieces = static_cast<double>(array.files.size());
    if (pieces == 0 || std::fmod(valueCount(array), pieces) != 0) {
        throw Error(std::format("its {} data files cannot share the values equally", pieces));
    }
    const double least =
        (array.encoding == Encoding::Text ? valueCount(array) : byteCount(array)) / pieces;
    for (File& file : array.files) {
        file.bytes = blaming(file.path, [&] { return payloadOf(file.bytes, array, least); });
    }
}

/// `size` bytes from between the `before` and `after` bytes of a stream.
Bytes inflateRange(const Bytes& packed, std::size_t before, std::size_t size, std::size_t after) {
    requireMemory(static_cast<double>(size), "the volume");
    // Threads need room for the whole stream, which is fine if the rest is just a header.
    if (before + after <= size / 64) {
        const Buffer<std::byte> whole(before + size + after);
        inflateInto(packed, whole);
        return whole.share().slice(before, size);
    }
    const Buffer<std::byte> range(size);
    inflateInto(packed, range, before, after);
    return range.share();
}

/// `size` bytes of the values, from `offset` on. The others are only checked.
Bytes readRange(StoredArray& array, std::size_t offset, std::size_t size) {
    std::vector<File>& files = array.files;
    const auto total = static_cast<std::size_t>(byteCount(array));
    const auto skip = static_cast<std::size_t>(array.byteSkip);
    if (files.size() == 1 && array.encoding == Encoding::Raw) {
        return files[0].bytes.slice(offset, size);
    }
    if (files.size() == 1 && array.encoding == Encoding::Deflate) {
        return blaming(files[0].path, [&] {
            return inflateRange(files[0].bytes, skip + offset, size, total - offset - size);
        });
    }
    requireMemory(static_cast<double>(total), "the volume");
    const Buffer<std::byte> values(total);
    const std::size_t share = values.size() / files.size();
    parallelFor(files.size(), [&](std::size_t i) {
        const auto target = values.subspan(i * share, share);
        blaming(files[i].path, [&] {
            if (array.encoding == Encoding::Deflate) {
                inflateInto(files[i].bytes, target, skip);
            } else if (array.encoding == Encoding::Text) {
                parseValues(files[i].text(), keptType(array), target);
            } else {
                std::ranges::copy(files[i].bytes.first(share), target.begin());
            }
        });
        files[i].bytes = {};
    });
    return values.share().slice(offset, size);
}

Bytes longIntegersToDoubles(const Bytes& integers, bool isSigned) {
    const Buffer<double> doubles(integers.size() / sizeof(double));
    for (std::size_t i = 0; i < doubles.size(); ++i) {
        const auto bits = loadUnaligned<std::uint64_t>(&integers[8 * i]);
        doubles[i] = isSigned ? static_cast<double>(static_cast<std::int64_t>(bits))
                              : static_cast<double>(bits);
    }
    return doubles.share().bytes();
}

} // namespace

std::optional<ValueType> valueTypeNamed(const ValueTypeNames& names, std::string_view name) {
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (std::ranges::contains(split(names.at(i), ','), name)) {
            return static_cast<ValueType>(i);
        }
    }
    return std::nullopt;
}

void StoredArray::openFiles(std::span<const std::string> names, const std::filesystem::path& header,
                            Reading& reading) {
    const double share = byteCount(*this) / static_cast<double>(names.size());
    for (const std::string& name : names) {
        files.push_back(
            reading.openData(name, header, share + static_cast<double>(std::max(0LL, byteSkip))));
    }
}

VolumeData readStoredArray(StoredArray array, const std::filesystem::path& header,
                           Reading& reading) {
    keepPayloads(array);
    VoxelSelection selection = selectionOf(array, header, reading);
    const std::size_t width = voxelBytes(keptType(array));
    const Bytes range =
        readRange(array, std::exchange(selection.first, 0) * width, reachOf(selection) * width);
    Bytes voxels = selectVoxels(range, width, selection);
    if (array.encoding != Encoding::Text) {
        voxels = toNativeOrder(voxels, width, array.order);
        if (array.type > ValueType::Float64) {
            voxels = longIntegersToDoubles(voxels, array.type == ValueType::Int64);
        }
    }
    return {.size = {selection.size[0], selection.size[1], selection.size[2]},
            .type = selection.channels == 3 ? VoxelType::Rgb8 : keptType(array),
            .voxels = voxels};
}

} // namespace lamina::io
