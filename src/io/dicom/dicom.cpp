#include "io/dicom/dicom.hpp"

#include "base/text.hpp"
#include "io/dicom/dicom_voxels.hpp"
#include "io/volume/even_slices.hpp"
#include "io/volume/placement.hpp"

#include <algorithm>
#include <format>
#include <utility>

namespace lamina::io {
namespace {

namespace fs = std::filesystem;

/// A series' own description is free text that may name the patient, so it is not used.
Series seriesOf(const DicomStack& stack) {
    constexpr std::array modalities{"", "CT, ", "MR, ", "PET, "};
    const DicomImage& image = *stack.first().image;
    return {stack.number,
            std::format("{}{} x {} x {}", modalities.at(std::to_underlying(image.modality)),
                        image.pixels.size.x, image.pixels.size.y, stack.places.size())};
}

VolumeData readVolume(const fs::path& path, std::span<const DicomImage> images, Reading& reading) {
    const std::vector<DicomStack> stacks = findDicomStacks(images);
    std::vector<Series> series;
    std::ranges::transform(stacks, std::back_inserter(series), seriesOf);
    const DicomStack& stack = stacks[reading.chooseSeries(path, series)];
    const std::vector<StackedSlice> slices = stack.at(reading.chooseTime(path, stack.timeCount()));

    VolumeData volume = decodeSlices(slices, reading);
    volume.modality = slices[0].image->modality;
    const DicomSlice& first = *slices[0].slice;
    volume.indexToWorld =
        glm::dmat3(first.alongRow, first.alongColumn,
                   first.thickness * sliceNormal(first.alongRow, first.alongColumn));
    if (!first.position) {
        reading.warn(
            path, std::format("it does not say where its slices lie, so their spacing is taken as "
                              "{:g} x {:g} x {:g} mm; --spacing sets another",
                              glm::length(first.alongRow), glm::length(first.alongColumn),
                              first.thickness));
        return volume;
    }
    std::vector<glm::dvec3> positions;
    std::ranges::transform(slices, std::back_inserter(positions),
                           [](const StackedSlice& one) { return *one.slice->position; });
    if (placeSlices(volume, positions)) {
        reading.warn(
            path,
            std::format(
                "slices are missing or unevenly spaced; the {} were resampled to {} even ones",
                slices.size(), volume.size.z));
    }
    return volume;
}

/// An image without slices for a stray file. A file that claims to be DICOM must be readable,
/// since it may be one of the volume's slices.
DicomImage inspect(const fs::path& path, const Reading& reading) {
    const std::string extension = lowercase(path.extension().native());
    const bool named = extension == ".dcm" || extension == ".dicom";
    const Bytes start = reading.storage().readStart(path, 132);
    const bool marked = isDicom(asText(start));
    if (lowercase(path.filename().native()) == "dicomdir" ||
        !(named || marked || mayBeBareDicom(asText(start)))) {
        return {};
    }
    try {
        return blaming(path, [&] { return readDicomImage({path, reading.storage().read(path)}); });
    } catch (const Error&) {
        if (named || marked) {
            throw;
        }
        return {};
    }
}

/// Looks at the files that are nearest in name.
bool hasSiblings(const DicomImage& image, const Reading& reading) {
    constexpr std::ptrdiff_t reach = 16;
    const std::vector<fs::path> files =
        reading.storage().list(folderOf(image.path), 0, SIZE_MAX).files;
    const auto own = std::ranges::find(files, image.path.filename(), &fs::path::filename);
    const auto isSibling = [&](const fs::path& path) {
        try {
            return path.filename() != image.path.filename() &&
                   inspect(path, reading).seriesUid == image.seriesUid;
        } catch (const Error&) {
            return false;
        }
    };
    return !image.seriesUid.empty() &&
           (std::any_of(own, own + std::min(reach, files.end() - own), isSibling) ||
            std::any_of(own - std::min(reach, own - files.begin()), own, isSibling));
}

} // namespace

bool isDicom(std::string_view start) {
    return start.size() >= 132 && start.substr(128, 4) == "DICM";
}

bool mayBeBareDicom(std::string_view start) {
    return start.size() >= 8 && (start[0] == 2 || start[0] == 8) && start[1] == 0 &&
           start[3] == 0 && start[7] == 0;
}

VolumeData readDicom(const File& file, Reading& reading) {
    DicomImage image = readDicomImage(file);
    image.contents = file.bytes;
    if (image.slices.empty()) {
        throw Error("this DICOM file holds no image; if it belongs to a scan, open its folder");
    }
    if (hasSiblings(image, reading)) {
        reading.warn(file.path, "it is one file of a series; open its folder to see them all");
    }
    return readVolume(file.path, {&image, 1}, reading);
}

std::optional<VolumeData> readDicomFolder(const fs::path& folder, std::span<const fs::path> files,
                                          Reading& reading) {
    std::vector<DicomImage> images(files.size());
    parallelFor(files.size(), [&](std::size_t i) {
        reading.progress(0);
        images[i] = inspect(files[i], reading);
    });
    std::erase_if(images, [](const DicomImage& image) { return image.slices.empty(); });
    return images.empty() ? std::nullopt : std::optional(readVolume(folder, images, reading));
}

} // namespace lamina::io
