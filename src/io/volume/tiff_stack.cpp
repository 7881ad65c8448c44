#include "io/volume/tiff_stack.hpp"

#include "base/text.hpp"
#include "io/limits.hpp"
#include "io/volume/slice_stack.hpp"
#include "io/volume/voxel_bytes.hpp"

#include <glm/gtc/matrix_transform.hpp>

#include <cmath>
#include <format>

namespace lamina::io {
namespace {

/// A blank or unknown unit counts as a millimetre.
double millimetresPer(std::string_view unit) {
    // The micro sign comes as UTF-8, as Latin-1, as a Greek letter, or escaped by Java or XML.
    constexpr std::array<std::pair<std::string_view, double>, 7> units{{
        {"um micron microns micrometer micrometers micrometre micrometres \xC2\xB5m \xB5m "
         "\xCE\xBCm "
         "\\u00b5m \\u03bcm &#181;m &#xb5;m",
         1e-3},
        {"nm nanometer nanometers nanometre nanometres", 1e-6},
        {"angstrom \xC3\x85 \xC5 \\u00c5 \\u212b &#197;", 1e-7},
        {"pm", 1e-9},
        {"cm centimeter centimeters centimetre centimetres", 10},
        {"m meter meters metre metres", 1000},
        {"in inch inches", 25.4},
    }};
    for (const auto& [names, size] : units) {
        if (isAmong(lowercase(trim(unit)), names)) {
            return size;
        }
    }
    return 1;
}

std::size_t toCount(std::string_view text) {
    return static_cast<std::size_t>(std::clamp<long long>(toInteger(text).value_or(1), 1, 1 << 20));
}

double lengthOr1(std::optional<double> length) {
    return length && std::isnormal(*length) ? std::abs(*length) : 1;
}

TiffLayout imageJLayout(const TiffContents& tiff) {
    std::map<std::string_view, std::string_view> values;
    for (std::string_view rest = tiff.description; !rest.empty();) {
        const std::string_view line = takeLine(rest);
        values[line.substr(0, line.find('='))] = line.substr(line.find('=') + 1);
    }
    TiffLayout layout{
        {toCount(values["channels"]), toCount(values["slices"]), toCount(values["frames"])}};
    auto& [channels, slices, frames] = layout.counts;
    // ImageJ itself does not tell slices from frames or channels in a stack that has only one kind.
    if (slices == 1 && (channels == 1 || frames == 1)) {
        const std::size_t images = std::max(toCount(values["images"]), channels * frames);
        constexpr std::size_t mostChannels = 7;
        channels = channels > mostChannels ? 1 : channels;
        slices = std::max<std::size_t>(images / channels, 1);
        frames = 1;
    }
    const auto unit = [&](std::string_view key) {
        return millimetresPer(values[values.contains(key) ? key : "unit"]);
    };
    layout.spacing = {unit("unit") / lengthOr1(tiff.resolution.x),
                      unit("yunit") / lengthOr1(tiff.resolution.y),
                      unit("zunit") * lengthOr1(toNumber(values["spacing"]))};
    // Without a unit, the resolution is only there because TIFF requires one.
    if (!tiff.description.contains("unit=") && values["spacing"].empty()) {
        layout.spacing = glm::dvec3(1);
    }
    return layout;
}

/// `tag` is the text of the first <Pixels> tag.
TiffLayout omeLayout(std::string_view tag, bool rgbPages) {
    const auto attribute = [&](const std::string& name) -> std::string_view {
        const auto at = tag.find(name + "=");
        const std::string_view rest =
            at == std::string_view::npos ? "" : tag.substr(at + name.size() + 1);
        return rest.empty() ? rest : rest.substr(1, rest.find(rest[0], 1) - 1);
    };
    TiffLayout layout;
    const std::string_view order = attribute("DimensionOrder");
    if (order.size() == 5 && std::ranges::is_permutation(order.substr(2), layout.axes)) {
        layout.axes = order.substr(2);
    }
    for (int i = 0; i < 3; ++i) {
        const char letter = layout.axes[i];
        layout.counts.at(i) =
            letter == 'C' && rgbPages ? 1 : toCount(attribute(std::string("Size") + letter));
        const std::string name = std::string("PhysicalSize") + "XYZ"[i];
        const std::string_view unit = attribute(name + "Unit");
        const auto length = toNumber(attribute(name));
        // An axis without a size takes that of x.
        layout.spacing[i] = length ? lengthOr1(length) * millimetresPer(unit.empty() ? "um" : unit)
                                   : layout.spacing.x;
    }
    layout.microscopy = true;
    return layout;
}

/// The first page of the chosen channel and time point, and the step from slice to slice.
std::pair<std::size_t, std::size_t>
choosePages(const TiffLayout& layout, const std::filesystem::path& path, Reading& reading) {
    std::size_t first = 0;
    std::size_t step = 1;
    std::size_t stride = 1;
    for (std::size_t i = 0; i < 3; stride *= layout.counts.at(i++)) {
        const std::size_t count = layout.counts.at(i);
        if (layout.axes[i] == 'Z') {
            step = stride;
        } else if (layout.axes[i] == 'T') {
            first += stride * reading.chooseTime(path, count);
        } else if (count > 1) {
            std::vector<Series> channels;
            for (int number = 1; channels.size() < count; ++number) {
                channels.push_back({number, "a channel"});
            }
            first += stride * reading.chooseSeries(path, channels);
        }
    }
    return {first, step};
}

/// ImageJ and tifffile store the values of all pages in a row, so they need no copy.
bool liesInARow(const TiffContents& tiff) {
    const ImageHeader& page = tiff.pages[0];
    const auto first = tiff.plainOffsets[0];
    if (!first || !page.valueType || tiff.plainOffsets.size() != tiff.pages.size()) {
        return false;
    }
    const std::size_t pageBytes = voxelBytes(*page.valueType) * page.size.x * page.size.y;
    for (std::size_t i = 0; i < tiff.pages.size(); ++i) {
        if (tiff.plainOffsets[i] != *first + (i * pageBytes) || !tiff.pages[i].valueType) {
            return false;
        }
    }
    return true;
}

VolumeData readPlainStack(const File& file, const TiffContents& tiff, std::size_t pageCount,
                          VoxelSelection selection) {
    const ImageHeader& page = tiff.pages[0];
    const std::size_t width = page.valueType ? voxelBytes(*page.valueType) : 3;
    const std::size_t pixels = selection.size[0] * selection.size[1];
    const std::size_t held =
        (file.bytes.size() - std::min(*tiff.plainOffsets[0], file.bytes.size())) / width / pixels;
    if (held < pageCount) {
        throw Error(
            std::format("the file is cut short: it holds {} of its {} pages", held, pageCount));
    }
    selection.first *= pixels;
    selection.stride[2] *= pixels;
    const Bytes voxels = selectVoxels(file.bytes.slice(*tiff.plainOffsets[0]), width, selection);
    return {.size = {page.size, selection.size[2]},
            .type = page.valueType.value_or(VoxelType::Rgb8),
            .voxels = toNativeOrder(voxels, page.valueType ? width : 1, tiff.order)};
}

} // namespace

TiffLayout tiffLayoutOf(const TiffContents& tiff) {
    const std::string_view text = tiff.description;
    if (text.starts_with("ImageJ=")) {
        return imageJLayout(tiff);
    }
    const auto order = text.find("DimensionOrder=");
    const auto start = order == std::string_view::npos ? order : text.rfind('<', order);
    if (start == std::string_view::npos) {
        return {};
    }
    return omeLayout(text.substr(start, text.find('>', start) - start), !tiff.pages[0].valueType);
}

VolumeData readTiffStack(const File& file, Reading& reading) {
    TiffContents tiff = readTiffContents(file.bytes, limits::folderEntries);
    std::vector<ImageHeader>& pages = tiff.pages;
    if (pages.size() == limits::folderEntries) {
        throw Error(std::format("it reaches the limit of {} pages", limits::folderEntries));
    }
    const ImageHeader model = pages[0];
    if (const auto unlike = std::erase_if(
            pages, [&](const ImageHeader& page) { return !stacksWith(page, model); })) {
        reading.warn(
            file.path,
            std::format("{} page(s) unlike the first in size or type are left out", unlike));
    }
    TiffLayout layout = tiffLayoutOf(tiff);
    const std::size_t promised = layout.counts[0] * layout.counts[1] * layout.counts[2];
    const bool fromImageJ = tiff.description.starts_with("ImageJ=");
    // Past 4 GB, ImageJ writes only the first page's directory.
    const bool oneDirectory =
        fromImageJ && promised > 1 && pages.size() == 1 && tiff.plainOffsets[0];
    if (promised > pages.size() && !oneDirectory) {
        // OME may spread one image over several files.
        const auto message =
            std::format("it holds {} of the {} pages that it describes", pages.size(), promised);
        if (!tiff.description.contains("FileName=")) {
            throw Error(message + "; it may be cut short");
        }
        reading.warn(file.path, message + "; the others are in other files");
    }
    if (promised == 1 || (promised > pages.size() && !oneDirectory)) {
        layout.axes = "ZCT";
        layout.counts = {pages.size(), 1, 1};
    } else if (promised < pages.size()) {
        reading.warn(file.path,
                     std::format("only the {} pages of its first image are read", promised));
    }
    const auto [first, step] = choosePages(layout, file.path, reading);
    const std::size_t slices = layout.counts.at(layout.axes.find('Z'));
    const glm::vec<2, std::size_t> size(model.size);
    VolumeData volume =
        oneDirectory || liesInARow(tiff)
            ? readPlainStack(file, tiff, oneDirectory ? promised : pages.size(),
                             {{size.x, size.y, slices}, {1, size.x, step}, first})
            : stackSlices(
                  model, slices, [&](std::size_t i) { return pages[first + (i * step)]; }, reading);
    volume.indexToWorld = glm::scale(glm::dmat4(1), layout.spacing);
    volume.modality = layout.microscopy ? Modality::Microscopy : Modality::Unknown;
    return volume;
}

} // namespace lamina::io
