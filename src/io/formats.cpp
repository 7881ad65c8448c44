#include "io/formats.hpp"

#include "base/text.hpp"
#include "io/dicom/dicom.hpp"
#include "io/folder.hpp"
#include "io/gzip.hpp"
#include "io/image/bitmaps.hpp"
#include "io/image/jpeg.hpp"
#include "io/image/png.hpp"
#include "io/image/tiff.hpp"
#include "io/image/webp.hpp"
#include "io/surface/gltf.hpp"
#include "io/surface/obj.hpp"
#include "io/surface/ply.hpp"
#include "io/surface/stl.hpp"
#include "io/surface/vrml.hpp"
#include "io/volume/meta_image.hpp"
#include "io/volume/nifti.hpp"
#include "io/volume/nrrd.hpp"
#include "io/volume/placement.hpp"
#include "io/volume/raw.hpp"
#include "io/volume/slice_stack.hpp"
#include "io/volume/tiff_stack.hpp"

#include <algorithm>
#include <array>
#include <format>

namespace lamina::io {
namespace {

/// Tells a format by the first bytes of a file.
using Recogniser = bool (*)(std::string_view);

struct ObjectFormat {
    std::string_view name;
    /// Lower case, with spaces between.
    std::string_view extensions;
    /// Null if nothing marks such a file.
    Recogniser recognises;
    std::vector<Object> (*read)(const File&, Reading&);
    FileKind kind;
};

struct ImageFormat {
    std::string_view name;
    Recogniser recognises;
    ImageHeader (*read)(const Bytes&);
};

template <char... Magic> bool startsWith(std::string_view start) {
    constexpr std::array magic{Magic...};
    return start.starts_with(std::string_view(magic.data(), magic.size()));
}

bool isPly(std::string_view start) {
    return start.starts_with("ply\n") || start.starts_with("ply\r");
}

bool isWebp(std::string_view start) {
    return start.size() >= 12 && start.starts_with("RIFF") && start.substr(8, 4) == "WEBP";
}

template <VolumeData (*Read)(const File&, Reading&)>
std::vector<Object> readVolume(const File& file, Reading& reading) {
    return objectsOf(Read(file, reading), reading);
}

// DICOM comes first, because its preamble may hold another format's mark.
constexpr std::array objectFormats{
    ObjectFormat{"DICOM", ".dcm .dicom .ima", isDicom, readVolume<readDicom>, FileKind::Other},
    ObjectFormat{"OBJ", ".obj", nullptr, readObj, FileKind::TexturedSurface},
    ObjectFormat{"PLY", ".ply", isPly, readPly, FileKind::TexturedSurface},
    ObjectFormat{"STL", ".stl", nullptr, readStl, FileKind::Scan},
    ObjectFormat{"VRML", ".wrl .wrz .vrml", startsWith<'#', 'V', 'R', 'M', 'L'>, readVrml,
                 FileKind::TexturedSurface},
    ObjectFormat{"glTF", ".gltf .glb", startsWith<'g', 'l', 'T', 'F'>, readGltf,
                 FileKind::TexturedSurface},
    ObjectFormat{"NIfTI", ".nii .hdr .img", isNifti, readVolume<readNifti>, FileKind::Scan},
    ObjectFormat{"NRRD", ".nrrd .nhdr", startsWith<'N', 'R', 'R', 'D'>, readVolume<readNrrd>,
                 FileKind::Scan},
    ObjectFormat{"MetaImage", ".mha .mhd", nullptr, readVolume<readMetaImage>, FileKind::Scan},
    ObjectFormat{"TIFF", ".tif .tiff .btf .tf8", isTiff, readVolume<readTiffStack>,
                 FileKind::Image},
    ObjectFormat{"single images", ".png .jpg .jpeg .webp .bmp .tga .gif", nullptr,
                 readVolume<readImageAsVolume>, FileKind::Image},
    ObjectFormat{"zip", ".zip", startsWith<'P', 'K', 3, 4>, readZip, FileKind::Other},
    ObjectFormat{"raw volumes", ".raw .dat .vol .bin", nullptr, readVolume<readRaw>,
                 FileKind::Other},
};

// TGA comes last, because it has no mark of its own.
constexpr std::array imageFormats{
    ImageFormat{"JPEG", startsWith<'\xFF', '\xD8', '\xFF'>, readJpeg},
    ImageFormat{"PNG", startsWith<'\x89', 'P', 'N', 'G'>, readPng},
    ImageFormat{"TIFF", isTiff, readTiff},
    ImageFormat{"WebP", isWebp, readWebp},
    ImageFormat{"BMP", startsWith<'B', 'M'>, readBitmap},
    ImageFormat{"GIF", startsWith<'G', 'I', 'F', '8'>, readBitmap},
    ImageFormat{"TGA", isTga, readBitmap},
};

template <class Table> const auto* byContents(const Table& table, std::string_view start) {
    const auto found = std::ranges::find_if(table, [&](const auto& format) {
        return format.recognises != nullptr && format.recognises(start);
    });
    return found == table.end() ? nullptr : &*found;
}

template <class Table> std::string namesOf(const Table& table) {
    std::string names;
    for (const auto& format : table) {
        names.append(names.empty() ? "" : ", ").append(format.name);
    }
    return names;
}

const ObjectFormat* byName(const std::filesystem::path& path) {
    const std::string extension = lowercase(withoutGzSuffix(path).extension().native());
    const auto* found = std::ranges::find_if(objectFormats, [&](const ObjectFormat& format) {
        return isAmong(extension, format.extensions);
    });
    return found == objectFormats.end() ? nullptr : found;
}

/// `start` is the file's first bytes, after any gzip.
const ObjectFormat& formatOf(const std::filesystem::path& path, std::string_view start,
                             const ReadOptions& options) {
    const ObjectFormat& raw = objectFormats.back();
    const ObjectFormat* named = byName(path);
    if (options.rawSize &&
        (named == nullptr || named == &raw || lowercase(path.extension().native()) == ".img")) {
        return raw;
    }
    if (const ObjectFormat* marked = byContents(objectFormats, start)) {
        return *marked;
    }
    if (named != nullptr || sizeInName(path)) {
        return named != nullptr ? *named : raw;
    }
    if (mayBeBareDicom(start)) {
        return objectFormats.front();
    }
    throw Error(std::format("not a format that Lamina reads ({}); if it is a volume without a "
                            "header, give --raw-size and --raw-type",
                            namesOf(objectFormats)));
}

} // namespace

FileKind kindOf(const std::filesystem::path& path) {
    const ObjectFormat* format = byName(path);
    // An .img file is opened through its .hdr file.
    const bool isImg = lowercase(withoutGzSuffix(path).extension().native()) == ".img";
    return format == nullptr || isImg ? FileKind::Other : format->kind;
}

std::vector<Object> readObjects(const File& file, Reading& reading) {
    return blaming(file.path, [&] {
        const bool packed = isGzip(file.bytes) &&
                            (!reading.options().rawSize || withoutGzSuffix(file.path) != file.path);
        const Bytes start = packed ? gunzipStart(file.bytes, 1024) : file.bytes;
        if (start.empty()) {
            throw Error("the file is empty");
        }
        const ObjectFormat& format = formatOf(file.path, asText(start), reading.options());
        // NIfTI inflates just the time point that it needs.
        if (!packed || format.read == readVolume<readNifti>) {
            return format.read(file, reading);
        }
        return format.read({file.path, gunzip(file.bytes)}, reading);
    });
}

std::vector<Object> objectsOf(VolumeData volume, const Reading& reading) {
    overridePlacement(volume, reading.options());
    return {{.content = Medium{Volume(std::move(volume))}}};
}

ImageHeader readImageHeader(const File& file) {
    return blaming(file.path, [&] {
        const ImageFormat* format = byContents(imageFormats, file.text());
        if (format == nullptr) {
            throw Error(file.bytes.empty() ? "the file is empty"
                                           : std::format("not an image that Lamina reads ({})",
                                                         namesOf(imageFormats)));
        }
        return format->read(file.bytes);
    });
}

Image readImage(const File& file) {
    return lazyImage(readImageHeader(file), file.path);
}

} // namespace lamina::io

std::vector<std::string> lamina::objectExtensions() {
    std::vector<std::string> all;
    for (const auto& format : io::objectFormats) {
        if (format.read != io::readVolume<io::readImageAsVolume>) {
            const auto endings = words(format.extensions);
            all.insert(all.end(), endings.begin(), endings.end());
        }
    }
    return all;
}
