#include "io/volume/nrrd.hpp"

#include "base/text.hpp"
#include "io/volume/nrrd_data.hpp"
#include "io/volume/voxel_bytes.hpp"

#include <fmt/core.h>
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
        matrix[i][i] = number("spacings", axis).value_or(1);
        if (const auto start = number("axismins", axis)) {
            const bool onNodes = header.perAxis("centers")[axis] == "node" ||
                                 header.perAxis("centerings")[axis] == "node";
            matrix[3][i] = *start + (onNodes ? 0 : matrix[i][i] / 2);
        }
    }
    if (axes.size() == 2) {
        matrix[2] = {glm::normalize(glm::cross(glm::dvec3(matrix[0]), glm::dvec3(matrix[1]))), 0};
    }
    if (const auto origin = vectorOf(header["spaceorigin"], header, "spaceorigin")) {
        matrix[3] = {signs * *origin, 1};
    }
    return matrix;
}

bool isColorAxis(std::string_view kind, std::size_t size, VoxelType type) {
    const bool named =
        kind.ends_with("color") && !kind.starts_with("hsv") && !kind.starts_with("xyz");
    return type == VoxelType::UInt8 && (size == 3 || size == 4) && (named || kind == "vector");
}

/// The voxels of one time point. All axes that are neither space nor colour count as time.
VoxelSelection selectionOf(const File& file, const NrrdHeader& header,
                           std::span<const std::size_t> axes, VoxelType type, Reading& reading) {
    const auto kinds = header.perAxis("kinds");
    const auto time = static_cast<std::size_t>(reading.options().time.value_or(0));
    VoxelSelection selection;
    std::size_t stride = 1;
    std::size_t times = 1;
    for (std::size_t axis = 0; axis < kinds.size(); stride *= header.sizes()[axis++]) {
        const std::size_t size = header.sizes()[axis];
        if (const auto spatial = std::ranges::find(axes, axis); spatial != axes.end()) {
            selection.size.at(spatial - axes.begin()) = size;
            selection.stride.at(spatial - axes.begin()) = stride;
        } else if (selection.channels == 1 && isColorAxis(kinds[axis], size, type)) {
            selection.channels = 3;
            selection.channelStride = stride;
        } else {
            selection.first += time / times % size * stride;
            times *= size;
        }
    }
    if (time >= times) {
        throw Error(
            fmt::format("there is no time point {}; they run from 0 to {}", time, times - 1));
    }
    if (times > 1 && !reading.options().time) {
        reading.warn(
            file.path,
            fmt::format("showing the first of {} time points; --time chooses another", times));
    }
    return selection;
}

Modality modalityOf(const NrrdHeader& header) {
    if (!header.key("segment0_id").empty()) {
        return Modality::Labels;
    }
    const std::string modality = lowercase(header.key("modality"));
    if (modality == "ct") {
        return Modality::Ct;
    }
    return modality.find("mr") != std::string::npos ? Modality::Mr : Modality::Unknown;
}

} // namespace

VolumeData readNrrd(const File& file, Reading& reading) {
    const NrrdHeader header(file.text());
    const std::vector<std::size_t> axes = spatialAxes(header);
    const glm::dmat4 placement = placementOf(header, axes);
    const NrrdValues values = readNrrdValues(file, header, reading);
    const VoxelSelection selection = selectionOf(file, header, axes, values.type, reading);
    return {.size = {selection.size[0], selection.size[1], selection.size[2]},
            .type = selection.channels == 3 ? VoxelType::Rgb8 : values.type,
            .voxels = selectVoxels(values.bytes, voxelBytes(values.type), selection),
            .indexToWorld = placement,
            .modality = modalityOf(header)};
}

} // namespace lamina::io
