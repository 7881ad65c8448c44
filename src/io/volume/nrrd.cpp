#include "io/volume/nrrd.hpp"

#include "base/text.hpp"
#include "io/volume/nrrd_header.hpp"
#include "io/volume/placement.hpp"
#include "io/volume/stored_array.hpp"

#include <glm/geometric.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cmath>

namespace lamina::io {
namespace {

/// The first three numbers of "(x,y,z)", or nothing for "none".
std::optional<glm::dvec3> vectorOf(std::string_view text, const NrrdHeader& header,
                                   const std::string& field) {
    if (text.empty() || text == "none") {
        return std::nullopt;
    }
    if (!text.starts_with('(') || !text.ends_with(')')) {
        header.fail(field, "must hold vectors such as (1,0,0)");
    }
    const auto numbers = split(text.substr(1, text.size() - 2), ',');
    glm::dvec3 vector(0);
    for (int i = 0; i < std::min<int>(3, static_cast<int>(numbers.size())); ++i) {
        const auto number = toNumber(numbers[i]);
        if (!number || numbers.size() > 4) {
            header.fail(field, "must hold vectors such as (1,0,0)");
        }
        vector[i] = *number;
    }
    return std::isnan(vector.x) ? std::nullopt : std::optional(vector);
}

/// Up to three axes that run through space, in stored order.
std::vector<std::size_t> spatialAxes(const NrrdHeader& header) {
    const auto directions = header.perAxis("spacedirections");
    const auto kinds = header.perAxis("kinds");
    std::vector<std::size_t> axes;
    for (std::size_t axis = 0; axis < kinds.size() && axes.size() < 3; ++axis) {
        const std::string& kind = kinds[axis];
        const bool spatialKind =
            kind.empty() || kind == "domain" || kind == "space" || kind == "???" || kind == "none";
        if (directions[axis].empty()
                ? spatialKind
                : vectorOf(directions[axis], header, "spacedirections").has_value()) {
            axes.push_back(axis);
        }
    }
    if (axes.empty()) {
        throw Error("none of its axes runs through space");
    }
    return axes;
}

/// What turns the header's space into LPS. Spaces that name no anatomy are taken as they are.
glm::dvec3 signsToLps(const NrrdHeader& header) {
    std::string space = lowercase(header["space"]);
    std::ranges::replace(space, ' ', '-');
    if (space.starts_with("ras") || space.starts_with("right-anterior-superior")) {
        return {-1, -1, 1};
    }
    const bool las = space.starts_with("las") || space.starts_with("left-anterior-superior");
    return {1, las ? -1 : 1, 1};
}

glm::dmat4 placementOf(const NrrdHeader& header, std::span<const std::size_t> axes) {
    const auto number = [&](const std::string& field, std::size_t axis) -> std::optional<double> {
        const std::string entry = header.perAxis(field)[axis];
        const auto value = toNumber(entry);
        if (!value && !entry.empty()) {
            header.fail(field, "must be numbers");
        }
        return value && !std::isnan(*value) ? value : std::nullopt;
    };
    const glm::dvec3 signs = signsToLps(header);
    const auto directions = header.perAxis("spacedirections");
    glm::dmat4 matrix(1);
    for (int i = 0; i < std::ssize(axes); ++i) {
        const std::size_t axis = axes[i];
        if (const auto direction = vectorOf(directions[axis], header, "spacedirections")) {
            matrix[i] = {signs * *direction, 0};
            continue;
        }
        const bool onNodes = header.perAxis("centers")[axis] == "node" ||
                             header.perAxis("centerings")[axis] == "node";
        const auto start = number("axismins", axis);
        const auto end = number("axismaxs", axis);
        const double steps = static_cast<double>(header.sizes()[axis]) - (onNodes ? 1 : 0);
        matrix[i][i] = number("spacings", axis)
                           .value_or(start && end && steps > 0 ? (*end - *start) / steps : 1);
        matrix[3][i] = start ? *start + (onNodes ? 0 : matrix[i][i] / 2) : 0;
    }
    if (axes.size() == 2) {
        matrix[2] = {sliceNormal(matrix[0], matrix[1]), 0};
    }
    if (const auto origin = vectorOf(header["spaceorigin"], header, "spaceorigin")) {
        matrix[3] = {signs * *origin, 1};
    }
    return matrix;
}

bool mayBeColor(std::string_view kind) {
    return kind == "vector" ||
           (kind.ends_with("color") && !kind.starts_with("hsv") && !kind.starts_with("xyz"));
}

ValueType typeOf(const NrrdHeader& header) {
    constexpr ValueTypeNames names{
        "uchar,unsigned char,uint8,uint8_t",
        "signed char,char,int8,int8_t",
        "ushort,unsigned short,unsigned short int,uint16,uint16_t",
        "short,short int,signed short,signed short int,int16,int16_t",
        "uint,unsigned int,uint32,uint32_t",
        "int,signed int,int32,int32_t",
        "float",
        "double",
        "ulonglong,unsigned long long,unsigned long long int,uint64,uint64_t",
        "longlong,long long,long long int,signed long long,signed long long int,int64,int64_t"};
    const auto type = valueTypeNamed(names, lowercase(header.required("type")));
    if (!type) {
        header.fail("type", "is not a number type");
    }
    return *type;
}

Encoding encodingOf(const NrrdHeader& header) {
    const std::string name = lowercase(header.required("encoding"));
    if (name == "raw") {
        return Encoding::Raw;
    }
    if (name == "gzip" || name == "gz") {
        return Encoding::Deflate;
    }
    if (name != "ascii" && name != "text" && name != "txt") {
        header.fail("encoding", "is not one that Lamina reads (raw, gzip, text)");
    }
    return Encoding::Text;
}

/// All axes that are neither space nor colour count as time.
StoredArray layoutOf(const NrrdHeader& header, std::span<const std::size_t> spatial) {
    const std::string endian = lowercase(header["endian"]);
    if (!endian.empty() && endian != "little" && endian != "big") {
        header.fail("endian", "must be little or big");
    }
    StoredArray array{.type = typeOf(header),
                      .encoding = encodingOf(header),
                      .order = endian == "big" ? std::endian::big : std::endian::little,
                      .lineSkip = header.integer("lineskip", 0)};
    array.byteSkip = header.integer("byteskip", array.encoding == Encoding::Raw ? -1 : 0);
    const auto kinds = header.perAxis("kinds");
    for (std::size_t axis = 0; axis < kinds.size(); ++axis) {
        const AxisRole other = mayBeColor(kinds[axis]) ? AxisRole::Channels : AxisRole::Time;
        array.axes.push_back(
            {header.sizes()[axis], std::ranges::contains(spatial, axis) ? AxisRole::Space : other});
    }
    return array;
}

Modality modalityOf(const NrrdHeader& header) {
    if (!header.key("segment0_id").empty()) {
        return Modality::Labels;
    }
    const std::string modality = lowercase(header.key("modality"));
    if (modality == "ct") {
        return Modality::Ct;
    }
    return modality.contains("mr") ? Modality::Mr : Modality::Unknown;
}

} // namespace

VolumeData readNrrd(const File& file, Reading& reading) {
    const NrrdHeader header(file.text());
    const std::vector<std::size_t> axes = spatialAxes(header);
    const glm::dmat4 placement = placementOf(header, axes);
    StoredArray array = layoutOf(header, axes);
    if (header["datafile"].empty()) {
        array.files = {{file.path, file.bytes.slice(header.length())}};
    } else {
        array.openFiles(header.listedFiles().empty() ? header.fileNames("datafile")
                                                     : header.listedFiles(),
                        file.path, reading);
    }
    VolumeData volume = readStoredArray(std::move(array), file.path, reading);
    volume.indexToWorld = placement;
    volume.modality = modalityOf(header);
    return volume;
}

} // namespace lamina::io
