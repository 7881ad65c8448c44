#include "collection/series.hpp"

#include "base/text.hpp"
#include "io/dicom/dicom.hpp"
#include "io/dicom/dicom_image.hpp"
#include "io/volume/image_folder.hpp"

#include <algorithm>
#include <format>

namespace lamina::collection {
namespace {

using Paths = std::vector<std::filesystem::path>;

FoundScan seriesOf(Paths files, std::string label = {}) {
    return files.size() == 1 ? FoundScan{files[0]}
                             : FoundScan{io::folderOf(files[0]), files, std::move(label)};
}

io::DicomImage headerOf(const std::filesystem::path& file) {
    return io::readDicomImage({file, io::readFile(file)});
}

using SeriesKey = std::pair<int, std::string>;

SeriesKey seriesKey(const io::DicomImage& header) {
    return {header.seriesNumber.value_or(0), header.seriesUid};
}

/// Most folders hold one series, and a few of their files are enough to see it. If that errs,
/// loading the folder warns of the others.
bool seemsToBeOneSeries(std::span<const std::filesystem::path> files) {
    constexpr std::size_t probes = 12;
    const SeriesKey first = seriesKey(headerOf(files[0]));
    for (std::size_t i = 1; i < std::min(probes, files.size()); ++i) {
        const std::size_t at = i * (files.size() - 1) / (std::min(probes, files.size()) - 1);
        if (seriesKey(headerOf(files[at])) != first) {
            return false;
        }
    }
    return true;
}

std::vector<FoundScan> splitBySeries(std::span<const std::filesystem::path> files) {
    std::vector<io::DicomImage> headers(files.size());
    parallelFor(files.size(), [&](std::size_t i) { headers[i] = headerOf(files[i]); });
    std::map<SeriesKey, Paths> groups;
    for (std::size_t i = 0; i < files.size(); ++i) {
        if (!headers[i].slices.empty()) {
            groups[seriesKey(headers[i])].push_back(files[i]);
        }
    }
    std::vector<FoundScan> found;
    found.reserve(groups.size());
    for (const auto& [key, members] : groups) {
        found.push_back(
            seriesOf(members, groups.size() > 1 ? std::format("series-{}", key.first) : ""));
    }
    return found;
}

} // namespace

bool looksLikeDicom(const std::filesystem::path& file) {
    const std::string name = lowercase(file.filename().native());
    if (name == "dicomdir" || name.ends_with(".dcm") || name.ends_with(".dicom")) {
        return name != "dicomdir";
    }
    const io::Bytes start = io::Storage().readStart(file, 132);
    return io::isDicom(io::asText(start)) || io::mayBeBareDicom(io::asText(start));
}

std::vector<FoundScan> dicomSeries(std::span<const std::filesystem::path> files) {
    if (files.empty()) {
        return {};
    }
    try {
        if (!seemsToBeOneSeries(files) || headerOf(files[0]).slices.empty()) {
            return splitBySeries(files);
        }
    } catch (const Error&) { // NOLINT(bugprone-empty-catch): loading meets it again, and reports it
    }
    return {seriesOf({files.begin(), files.end()})};
}

std::vector<FoundScan> imageSeries(const Paths& images, std::size_t fewest) {
    std::vector<FoundScan> found;
    const auto isNumbered = [](const std::filesystem::path& image) {
        return std::ranges::any_of(image.stem().native(), isDigit);
    };
    Paths candidates;
    std::ranges::copy_if(images, std::back_inserter(candidates), [&](const auto& image) {
        return lowercase(image.extension().native()).starts_with(".tif") ||
               (images.size() >= fewest && isNumbered(image));
    });
    try {
        const LoadControl quiet;
        for (const io::ImageStack& stack :
             io::findImageStacks(candidates, io::Reading({}, quiet))) {
            if (stack.files.size() == 1 ? stack.size.z > 1 : stack.files.size() >= fewest) {
                found.push_back(seriesOf(stack.files, stack.files[0].stem()));
            }
        }
    } catch (const Error&) {
        // Numbered images with a broken one among them are a broken series. Others stand alone.
        if (candidates.size() >= fewest && std::ranges::all_of(candidates, isNumbered)) {
            found = {seriesOf(candidates)};
        } else if (candidates.size() == 1) {
            found.push_back({candidates[0]});
        } else {
            for (const std::filesystem::path& image : candidates) {
                found.append_range(imageSeries({image}, fewest));
            }
        }
    }
    const auto runs =
        std::ranges::count_if(found, [](const FoundScan& scan) { return !scan.files.empty(); });
    for (FoundScan& scan : found) {
        scan.images = !scan.files.empty();
        scan.label = runs > 1 ? scan.label : "";
    }
    return found;
}

} // namespace lamina::collection
