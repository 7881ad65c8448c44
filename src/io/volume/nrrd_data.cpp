#include "io/volume/nrrd_data.hpp"

#include "base/number_scan.hpp"
#include "base/text.hpp"
#include "io/gzip.hpp"
#include "io/volume/voxel_bytes.hpp"
#include "scene/voxels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace lamina::io {
namespace {

struct NrrdType {
    std::string_view spellings;
    VoxelType type;
    /// Such values are kept as doubles.
    bool longInteger = false;
};

NrrdType typeOf(const NrrdHeader& header) {
    using enum VoxelType;
    constexpr std::array<NrrdType, 9> types{{
        {"signed char,char,int8,int8_t", Int8},
        {"uchar,unsigned char,uint8,uint8_t", UInt8},
        {"short,short int,signed short,signed short int,int16,int16_t", Int16},
        {"ushort,unsigned short,unsigned short int,uint16,uint16_t", UInt16},
        {"int,signed int,int32,int32_t", Int32},
        {"uint,unsigned int,uint32,uint32_t", UInt32},
        {"float", Float32},
        {"double", Float64},
        {"longlong,long long,long long int,signed long long,signed long long int,int64,int64_t,"
         "ulonglong,unsigned long long,unsigned long long int,uint64,uint64_t",
         Float64, true},
    }};
    const std::string name = lowercase(header.required("type"));
    for (const NrrdType& type : types) {
        if (std::ranges::count(split(type.spellings, ','), name) != 0) {
            return type;
        }
    }
    header.fail("type", "is not a number type");
}

enum class Encoding { Raw, Gzip, Text };

Encoding encodingOf(const NrrdHeader& header) {
    const std::string name = lowercase(header.required("encoding"));
    if (name == "raw") {
        return Encoding::Raw;
    }
    if (name == "gzip" || name == "gz") {
        return Encoding::Gzip;
    }
    if (name != "ascii" && name != "text" && name != "txt") {
        header.fail("encoding", "is not one that Lamina reads (raw, gzip, text)");
    }
    return Encoding::Text;
}

/// The names that `data file: slice%03d.raw FIRST LAST STEP` stands for.
std::vector<std::string> numberedNames(const NrrdHeader& header,
                                       std::span<const std::string_view> spec) {
    constexpr long long most = 1'000'000;
    const std::string_view pattern = spec[0];
    const auto percent = pattern.find('%');
    const auto letter = pattern.find_first_not_of("0123456789", percent + 1);
    const auto number = [&](std::size_t i) {
        return std::clamp(toInteger(spec[i]).value_or(0), -most * most, most * most);
    };
    const long long steps = number(3) == 0 ? -1 : (number(2) - number(1)) / number(3);
    if (letter == std::string_view::npos || letter > percent + 3 ||
        std::string_view("diu").find(pattern[letter]) == std::string_view::npos || steps < 0 ||
        steps >= most) {
        header.fail("datafile",
                    "must be a name with one %d, then the first number, the last and the step");
    }
    const long long width =
        toInteger(pattern.substr(percent + 1, letter - percent - 1)).value_or(1);
    std::vector<std::string> names;
    for (long long i = 0; i <= steps; ++i) {
        names.push_back(fmt::format("{}{:0{}}{}", pattern.substr(0, percent),
                                    number(1) + (i * number(3)), width,
                                    pattern.substr(letter + 1)));
    }
    return names;
}

std::vector<File> dataFiles(const File& file, const NrrdHeader& header, Reading& reading) {
    const std::string_view field = header["datafile"];
    if (field.empty()) {
        return {{file.path, file.bytes.slice(header.length())}};
    }
    std::vector<std::string> names(header.listedFiles().begin(), header.listedFiles().end());
    if (names.empty()) {
        const auto spec = words(field);
        const bool numbered = spec.size() >= 4 && spec[0].find('%') != std::string_view::npos;
        names = numbered ? numberedNames(header, spec) : std::vector{std::string(field)};
    }
    std::vector<File> files;
    for (const std::string& name : names) {
        const auto path = reading.find(name, file.path);
        if (!path) {
            throw Error(Reading::notFound(name, file.path));
        }
        files.push_back(reading.open(*path));
    }
    return files;
}

void parseValues(std::string_view text, VoxelType type, std::span<std::byte> target) {
    visitVoxels({.type = type}, [&](auto voxels) {
        using Value = decltype(voxels)::Value;
        using Limits = std::numeric_limits<Value>;
        const char* at = text.begin();
        const std::size_t count = target.size() / sizeof(Value);
        for (std::size_t i = 0; i < count; ++i) {
            at = std::find_if(at, text.end(), [](char c) { return !isSpace(c) && c != ','; });
            double number = 0;
            if (!scanNumber(at, text.end(), number) ||
                (Limits::is_integer && !(number >= Limits::lowest() && number <= Limits::max()))) {
                throw Error(fmt::format("value {} of {} is {}", i + 1, count,
                                        at == text.end() ? "missing"
                                                         : "not a number of the header's type"));
            }
            const auto value = static_cast<Value>(number);
            std::memcpy(&target[i * sizeof value], &value, sizeof value);
        }
    });
}

/// What follows a data file's skipped lines and bytes. It is checked to be long enough.
Bytes payloadOf(const Bytes& file, const NrrdHeader& header, Encoding encoding, double size) {
    std::size_t start = 0;
    for (long long lines = header.integer("lineskip", 0); lines > 0 && start < file.size();
         --lines) {
        start = std::min(asText(file).find('\n', start), file.size() - 1) + 1;
    }
    const Bytes rest = file.slice(start);
    const auto skip =
        static_cast<double>(header.integer("byteskip", encoding == Encoding::Raw ? -1 : 0));
    if (encoding == Encoding::Gzip) {
        checkExpansion(rest.size(), skip + size);
        return rest;
    }
    const auto held = static_cast<double>(rest.size());
    if (held < std::max(skip, 0.0) + size) {
        throw Error(fmt::format(
            "the data is cut short: the header promises {:.0f} bytes, and there are {:.0f}", size,
            std::max(0.0, held - std::max(skip, 0.0))));
    }
    return rest.slice(static_cast<std::size_t>(skip < 0 ? held - size : skip));
}

Bytes longIntegersToDoubles(const Bytes& integers) {
    const Buffer<double> doubles(integers.size() / sizeof(double));
    for (std::size_t i = 0; i < doubles.size(); ++i) {
        doubles[i] = static_cast<double>(loadUnaligned<std::int64_t>(&integers[8 * i]));
    }
    return doubles.share().bytes();
}

} // namespace

NrrdValues readNrrdValues(const File& file, const NrrdHeader& header, Reading& reading) {
    const NrrdType type = typeOf(header);
    const Encoding encoding = encodingOf(header);
    const std::string endian = lowercase(header["endian"]);
    if (!endian.empty() && endian != "little" && endian != "big") {
        header.fail("endian", "must be little or big");
    }
    double count = 1;
    for (const std::size_t size : header.sizes()) {
        count *= static_cast<double>(size);
    }
    const std::size_t width = voxelBytes(type.type);
    const double total = count * static_cast<double>(width);

    std::vector<File> files = dataFiles(file, header, reading);
    const auto pieces = static_cast<double>(files.size());
    if (std::fmod(count, pieces) != 0) {
        header.fail("datafile",
                    fmt::format("names {} files, which cannot share the values equally", pieces));
    }
    const double leastSize = (encoding == Encoding::Text ? count : total) / pieces;
    for (File& data : files) {
        data.bytes =
            blaming(data.path, [&] { return payloadOf(data.bytes, header, encoding, leastSize); });
    }

    Bytes bytes;
    const auto pieceSize = static_cast<std::size_t>(total / pieces);
    if (encoding == Encoding::Raw && files.size() == 1) {
        bytes = files[0].bytes.slice(0, pieceSize);
    } else {
        requireMemory(total, "the volume");
        const Buffer<std::byte> whole(pieceSize * files.size());
        parallelFor(files.size(), [&](std::size_t i) {
            const auto target = whole.subspan(i * pieceSize, pieceSize);
            blaming(files[i].path, [&] {
                if (encoding == Encoding::Gzip) {
                    inflateInto(files[i].bytes, target,
                                static_cast<std::size_t>(header.integer("byteskip", 0)));
                } else if (encoding == Encoding::Text) {
                    parseValues(files[i].text(), type.type, target);
                } else {
                    std::ranges::copy(files[i].bytes.first(pieceSize), target.begin());
                }
            });
            files[i].bytes = {};
        });
        bytes = whole.share();
    }
    if (encoding == Encoding::Text) {
        return {type.type, bytes};
    }
    bytes = toNativeOrder(bytes, width, endian == "big" ? std::endian::big : std::endian::little);
    return {type.type, type.longInteger ? longIntegersToDoubles(bytes) : bytes};
}

} // namespace lamina::io
