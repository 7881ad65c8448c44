#include "io/volume/nifti.hpp"

#include "base/byte_order.hpp"
#include "base/text.hpp"
#include "io/gzip.hpp"
#include "io/volume/placement.hpp"
#include "io/volume/stored_array.hpp"

#include <glm/gtc/quaternion.hpp>
// Only for the layouts and codes: the library behind these prints, and accepts cut files.
#include <nifti/nifti1.h>
#include <nifti/nifti2.h>

#include <cmath>
#include <format>

namespace lamina::io {
namespace {

static_assert(sizeof(nifti_1_header) == 348 && sizeof(nifti_2_header) == 540);

/// What both versions of the header say, in native byte order.
struct NiftiHeader {
    bool swapped = false;
    /// False for a .hdr file.
    bool holdsVoxels = false;
    std::size_t length = 0;
    std::array<double, 8> dim{};
    std::array<double, 8> pixdim{};
    int datatype = 0;
    int intent = 0;
    int spaceUnit = 0;
    double voxelOffset = 0;
    double slope = 0;
    double intercept = 0;
    std::optional<glm::dmat4> sform;
    std::optional<glm::dvec3> quaternion;
    glm::dvec3 quaternionOffset{0};
};

template <class Layout> NiftiHeader parseHeader(std::string_view start, bool swapped) {
    if (start.size() < sizeof(Layout)) {
        throw Error(
            std::format("the file is cut short inside its header, after {} bytes", start.size()));
    }
    const auto raw = loadUnaligned<Layout>(start.data());
    // By value, since the fields of NIfTI-2 are not aligned.
    const auto get = [&](auto field) {
        return static_cast<double>(loadOrdered<decltype(field)>(&field, swapped));
    };
    NiftiHeader header;
    header.swapped = swapped;
    header.length = sizeof(Layout);
    header.holdsVoxels = raw.magic[0] == 'n' && raw.magic[1] == '+';
    for (std::size_t i = 0; i < header.dim.size(); ++i) {
        header.dim.at(i) = get(raw.dim[i]);
        header.pixdim.at(i) = get(raw.pixdim[i]);
    }
    header.datatype = static_cast<int>(get(raw.datatype));
    header.voxelOffset = get(raw.vox_offset);
    header.slope = get(raw.scl_slope);
    // Analyze, which has no magic, keeps other things in the remaining fields.
    if (raw.magic[0] != 'n') {
        return header;
    }
    header.intercept = get(raw.scl_inter);
    header.intent = static_cast<int>(get(raw.intent_code));
    header.spaceUnit = XYZT_TO_SPACE(static_cast<int>(get(raw.xyzt_units)));
    if (get(raw.sform_code) > 0) {
        header.sform.emplace(1);
        for (int i = 0; i < 4; ++i) {
            (*header.sform)[i] = {get(raw.srow_x[i]), get(raw.srow_y[i]), get(raw.srow_z[i]),
                                  i == 3};
        }
    }
    if (get(raw.qform_code) > 0) {
        header.quaternion = {get(raw.quatern_b), get(raw.quatern_c), get(raw.quatern_d)};
        header.quaternionOffset = {get(raw.qoffset_x), get(raw.qoffset_y), get(raw.qoffset_z)};
    }
    return header;
}

NiftiHeader headerOf(const File& file) {
    const Bytes bytes =
        isGzip(file.bytes) ? gunzipStart(file.bytes, sizeof(nifti_2_header)) : file.bytes;
    for (const bool swapped : {false, true}) {
        const std::uint32_t length =
            bytes.size() < 4 ? 0 : loadOrdered<std::uint32_t>(bytes.data(), swapped);
        if (length == sizeof(nifti_1_header)) {
            return parseHeader<nifti_1_header>(asText(bytes), swapped);
        }
        if (length == sizeof(nifti_2_header)) {
            return parseHeader<nifti_2_header>(asText(bytes), swapped);
        }
    }
    throw Error("not a NIfTI file: it does not start with the length of a header");
}

/// The sform, else the qform, else the voxel size alone.
glm::dmat4 indexToRas(const NiftiHeader& header) {
    if (header.sform) {
        glm::dmat4 matrix = *header.sform;
        if (header.dim[0] < 3 && matrix[2] == glm::dvec4(0)) {
            matrix[2] = {sliceNormal(matrix[0], matrix[1]), 0};
        }
        if (std::isnormal(glm::determinant(matrix))) {
            return matrix;
        }
    }
    glm::dmat4 matrix(1);
    if (header.quaternion) {
        // Rounding leaves a little over for the fourth component of a half turn.
        const double rest = 1 - glm::dot(*header.quaternion, *header.quaternion);
        matrix = glm::mat4_cast(
            glm::normalize(glm::dquat(rest < 1e-7 ? 0 : std::sqrt(rest), *header.quaternion)));
        matrix[2] *= header.pixdim[0] < 0 ? -1 : 1;
        matrix[3] = {header.quaternionOffset, 1};
    }
    for (int axis = 0; axis < 3; ++axis) {
        const double edge = header.pixdim.at(axis + 1);
        matrix[axis] *= std::isnormal(edge) ? std::abs(edge) : 1;
    }
    return matrix;
}

glm::dmat4 placementOf(const NiftiHeader& header) {
    double millimetres = header.spaceUnit == NIFTI_UNITS_METER ? 1000 : 1;
    millimetres = header.spaceUnit == NIFTI_UNITS_MICRON ? 0.001 : millimetres;
    glm::dmat4 rasToLps(-millimetres);
    rasToLps[2].z = millimetres;
    rasToLps[3].w = 1;
    return rasToLps * indexToRas(header);
}

StoredArray layoutOf(const NiftiHeader& header) {
    constexpr std::array codes{DT_UINT8, DT_INT8,    DT_UINT16,  DT_INT16,  DT_UINT32,
                               DT_INT32, DT_FLOAT32, DT_FLOAT64, DT_UINT64, DT_INT64};
    StoredArray array{.order = header.swapped ? std::endian::big : std::endian::little};
    if (header.datatype == DT_RGB24 || header.datatype == DT_RGBA32) {
        array.axes.push_back({header.datatype == DT_RGB24 ? 3U : 4U, AxisRole::Channels});
    } else if (const auto* code = std::ranges::find(codes, header.datatype); code != codes.end()) {
        array.type = static_cast<ValueType>(code - codes.begin());
    } else {
        throw Error(std::format("its datatype {} is not an integer, a real number or RGB",
                                header.datatype));
    }
    if (header.dim[0] < 1 || header.dim[0] > 7) {
        throw Error(std::format("it has {} axes, and must have 1 to 7", header.dim[0]));
    }
    for (std::size_t axis = 1; axis <= static_cast<std::size_t>(header.dim[0]); ++axis) {
        // Some tools write 0 for an axis that is not used.
        const double size = axis > 3 && header.dim.at(axis) == 0 ? 1 : header.dim.at(axis);
        if (size < 1 || size > INT32_MAX) {
            throw Error(std::format("its axis {} has {} voxels", axis, size));
        }
        const bool color = axis == 5 && (header.intent == NIFTI_INTENT_RGB_VECTOR ||
                                         header.intent == NIFTI_INTENT_RGBA_VECTOR);
        const AxisRole beyondSpace = color ? AxisRole::Channels : AxisRole::Time;
        array.axes.push_back(
            {static_cast<std::size_t>(size), axis <= 3 ? AxisRole::Space : beyondSpace});
    }
    if (!(header.voxelOffset >= 0 && header.voxelOffset < 1e15)) {
        throw Error(std::format("its vox_offset is {}", header.voxelOffset));
    }
    // Four bytes follow the header, though some tools leave the offset at zero.
    const auto least = static_cast<long long>(header.holdsVoxels ? header.length + 4 : 0);
    const auto stated = static_cast<long long>(header.voxelOffset);
    array.byteSkip = stated < least - 4 ? least : stated;
    return array;
}

/// The other file of a .hdr and .img pair.
File openPartner(const File& file, const char* extension, Reading& reading) {
    const std::string name = withoutGzSuffix(file.path).filename().replace_extension(extension);
    auto path = reading.find(name, file.path);
    path = path ? path : reading.find(name + ".gz", file.path);
    if (!path) {
        throw Error(Reading::notFound(name, file.path));
    }
    return reading.open(*path);
}

} // namespace

bool isNifti(std::string_view start) {
    const auto magicAt = [&](std::size_t offset, char version) {
        const std::string_view magic = start.substr(std::min(offset, start.size()), 4);
        return magic.size() == 4 && magic[0] == 'n' && (magic[1] == '+' || magic[1] == 'i') &&
               magic[2] == version && magic[3] == '\0';
    };
    return magicAt(offsetof(nifti_1_header, magic), '1') ||
           magicAt(offsetof(nifti_2_header, magic), '2');
}

VolumeData readNifti(const File& file, Reading& reading) {
    const bool isImg = lowercase(withoutGzSuffix(file.path).extension().native()) == ".img" &&
                       !isNifti(file.text());
    const File headerFile = isImg ? openPartner(file, ".hdr", reading) : file;
    const NiftiHeader header = blaming(headerFile.path, [&] { return headerOf(headerFile); });
    StoredArray array = blaming(headerFile.path, [&] { return layoutOf(header); });
    array.files = {isImg || header.holdsVoxels ? file : openPartner(file, ".img", reading)};
    array.encoding = isGzip(array.files[0].bytes) ? Encoding::Deflate : Encoding::Raw;

    VolumeData volume = readStoredArray(std::move(array), file.path, reading);
    volume.indexToWorld = placementOf(header);
    if (std::isnormal(header.slope) && volume.type != VoxelType::Rgb8) {
        volume.slope = header.slope;
        volume.intercept = std::isfinite(header.intercept) ? header.intercept : 0;
    }
    if (header.intent == NIFTI_INTENT_LABEL || header.intent == NIFTI_INTENT_NEURONAME) {
        volume.modality = Modality::Labels;
    }
    return volume;
}

} // namespace lamina::io
