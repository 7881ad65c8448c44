#include "io/formats.hpp"

#include "base/text.hpp"
#include "io/image/jpeg.hpp"
#include "io/image/png.hpp"
#include "io/surface/obj.hpp"
#include "io/volume/nrrd.hpp"
#include "io/volume/placement.hpp"
#include "io/volume/raw.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace lamina::io {
namespace {

struct ObjectFormat {
    std::string_view name;
    /// Lower case, with spaces between.
    std::string_view extensions;
    /// What every such file starts with, if anything.
    std::string_view magic;
    std::vector<Object> (*read)(const File&, Reading&);
};

struct ImageFormat {
    std::string_view name;
    std::string_view extensions;
    std::string_view magic;
    ImageHeader (*read)(const Bytes&);
};

template <VolumeData (*Read)(const File&, Reading&)>
std::vector<Object> readVolume(const File& file, Reading& reading) {
    VolumeData data = Read(file, reading);
    overridePlacement(data, reading.options());
    return {{.content = Medium{Volume(std::move(data))}}};
}

constexpr std::array objectFormats{
    ObjectFormat{"OBJ", ".obj", "", readObj},
    ObjectFormat{"NRRD", ".nrrd .nhdr", "NRRD000", readVolume<readNrrd>},
    ObjectFormat{"raw volumes", ".raw .dat .vol .bin", "", readVolume<readRaw>},
};

constexpr std::array imageFormats{
    ImageFormat{"JPEG", ".jpg .jpeg", "\xFF\xD8\xFF", readJpeg},
    ImageFormat{"PNG", ".png", "\x89PNG", readPng},
};

template <class Table> const auto* byMagic(const Table& table, const File& file) {
    const auto found = std::ranges::find_if(table, [&](const auto& format) {
        return !format.magic.empty() && file.text().starts_with(format.magic);
    });
    return found == table.end() ? nullptr : &*found;
}

template <class Table>
const auto* byExtension(const Table& table, const std::filesystem::path& path) {
    const std::string name = lowercase(path.filename().native());
    const auto found = std::ranges::find_if(table, [&](const auto& format) {
        return std::ranges::any_of(words(format.extensions),
                                   [&](std::string_view ending) { return name.ends_with(ending); });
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

} // namespace

std::vector<Object> readObjects(const File& file, Reading& reading) {
    return blaming(file.path, [&] {
        if (file.bytes.empty()) {
            throw Error("the file is empty");
        }
        const ObjectFormat* format = byMagic(objectFormats, file);
        format = format != nullptr ? format : byExtension(objectFormats, file.path);
        if (format != nullptr) {
            return format->read(file, reading);
        }
        if (reading.options().rawSize || sizeInName(file.path)) {
            return readVolume<readRaw>(file, reading);
        }
        throw Error(fmt::format("not a format that Lamina reads ({}); if it is a volume without a "
                                "header, give --raw-size and --raw-type",
                                namesOf(objectFormats)));
    });
}

Image readImage(const File& file) {
    return blaming(file.path, [&] {
        const ImageFormat* format = byMagic(imageFormats, file);
        if (format == nullptr) {
            throw Error(file.bytes.empty() ? "the file is empty"
                                           : fmt::format("not an image that Lamina reads ({})",
                                                         namesOf(imageFormats)));
        }
        return lazyImage(format->read(file.bytes), file.path);
    });
}

} // namespace lamina::io
