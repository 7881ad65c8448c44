#include "io/dicom/dicom_image.hpp"

#include "base/memory.hpp"
#include "base/text.hpp"
#include "io/dicom/dicom_file.hpp"
#include "io/limits.hpp"
#include "io/volume/placement.hpp"

#include <algorithm>
#include <cmath>
#include <format>

namespace lamina::io {
namespace {

enum Tag : DicomTag {
    ImageType = 0x0008'0008,
    ModalityCode = 0x0008'0060,
    SliceThickness = 0x0018'0050,
    SpacingBetweenSlices = 0x0018'0088,
    ImagerPixelSpacing = 0x0018'1164,
    SiemensImagesInMosaic = 0x0019'100A,
    SeriesUid = 0x0020'000E,
    SeriesNumber = 0x0020'0011,
    InstanceNumber = 0x0020'0013,
    ImagePosition = 0x0020'0032,
    ImageOrientation = 0x0020'0037,
    SamplesPerPixel = 0x0028'0002,
    Photometric = 0x0028'0004,
    NumberOfFrames = 0x0028'0008,
    Rows = 0x0028'0010,
    Columns = 0x0028'0011,
    PixelSpacing = 0x0028'0030,
    BitsAllocated = 0x0028'0100,
    BitsStored = 0x0028'0101,
    HighBit = 0x0028'0102,
    PixelRepresentation = 0x0028'0103,
    PaddingValue = 0x0028'0120,
    PaddingLimit = 0x0028'0121,
    RescaleIntercept = 0x0028'1052,
    RescaleSlope = 0x0028'1053,
    SiemensImageHeader = 0x0029'1010,
    FrameOffsets = 0x3004'000C,
    DoseScaling = 0x3004'000E,
};

std::string_view unpadded(std::string_view text) {
    return trim(text.substr(0, text.find('\0')));
}

/// None unless all are finite numbers. A decimal comma has only one meaning here, so it is read.
std::vector<double> numbersIn(std::string text) {
    std::ranges::replace(text, ',', '.');
    std::vector<double> numbers;
    for (const std::string_view word : split(text, '\\')) {
        const auto number = toNumber(unpadded(word));
        if (!number || !(std::abs(*number) < 1e30)) {
            return {};
        }
        numbers.push_back(*number);
    }
    return numbers;
}

std::optional<double> numberIn(const std::string& text) {
    const auto numbers = numbersIn(text);
    return numbers.empty() ? std::nullopt : std::optional(numbers[0]);
}

int integerIn(const std::string& text, int fallback = 0) {
    return static_cast<int>(std::clamp(numberIn(text).value_or(fallback), -1e9, 1e9));
}

/// The numbers of one entry in Siemens' own header: a name of 64 bytes, 20 bytes that include the
/// count of items, then items that each have 16 bytes with their length, and text padded to 4.
std::vector<double> siemensNumbers(std::string_view header, std::string name) {
    const auto word = [&](std::size_t at) -> std::size_t {
        return at + 4 <= header.size() ? loadUnaligned<std::uint32_t>(&header[at]) : 0;
    };
    name += '\0';
    std::vector<double> numbers;
    // The unused end of a name may hold an older name.
    for (auto entry = header.find(name); entry != std::string_view::npos && numbers.empty();
         entry = header.find(name, entry + 1)) {
        std::size_t at = entry + 84;
        for (std::size_t items = std::min<std::size_t>(word(entry + 76), 6);
             items > 0 && at + 16 <= header.size(); --items) {
            if (const auto number = numberIn(
                    std::string(header.substr(at + 16, std::min<std::size_t>(word(at + 4), 64))))) {
                numbers.push_back(*number);
            }
            at += 16 + ((word(at + 4) + 3) / 4 * 4);
        }
    }
    return numbers;
}

Modality modalityOf(std::string_view code) {
    if (code == "CT") {
        return Modality::Ct;
    }
    if (code == "PT" || code == "NM") {
        return Modality::Pet;
    }
    return code == "MR" ? Modality::Mr : Modality::Unknown;
}

std::optional<glm::dvec2> paddingOf(DicomFile& file, bool isSigned) {
    // The value is often declared unsigned where the pixels are signed, or the other way round.
    const auto stored = [&](const std::string& text) {
        const int bits = integerIn(text);
        return isSigned ? static_cast<std::int16_t>(bits)
                        : static_cast<int>(static_cast<std::uint16_t>(bits));
    };
    const std::string value = file.value(PaddingValue);
    const std::string limit = numberIn(file.value(PaddingLimit)) ? file.value(PaddingLimit) : value;
    if (!numberIn(value)) {
        return std::nullopt;
    }
    return glm::dvec2(std::min(stored(value), stored(limit)),
                      std::max(stored(value), stored(limit)));
}

DicomPixels pixelsOf(DicomFile& file, Modality modality) {
    DicomPixels pixels;
    pixels.size = {integerIn(file.value(Columns)), integerIn(file.value(Rows))};
    const int bits = integerIn(file.value(BitsAllocated));
    const int samples = integerIn(file.value(SamplesPerPixel), 1);
    const bool isSigned = integerIn(file.value(PixelRepresentation)) == 1;
    const std::string photometric(unpadded(file.value(Photometric)));
    if (std::min(pixels.size.x, pixels.size.y) < 1 ||
        std::max(pixels.size.x, pixels.size.y) > 65535) {
        pixels.size = {1, 1};
        pixels.problem = "it does not say how many rows and columns it has";
    } else if (photometric.starts_with("PALETTE")) {
        pixels.problem = "PALETTE COLOR images are not read";
    } else if (samples == 3 && bits == 8) {
        pixels.type = VoxelType::Rgb8;
    } else if (samples == 1 && (bits == 8 || bits == 16 || bits == 32)) {
        // VoxelType starts with the unsigned and the signed type of each width.
        pixels.type = static_cast<VoxelType>((bits / 16 * 2) + (isSigned ? 1 : 0));
        const int stated = integerIn(file.value(BitsStored), bits);
        pixels.bitsStored = stated >= 1 && stated <= bits ? stated : bits;
        const int lowBit = integerIn(file.value(HighBit)) + 1 - pixels.bitsStored;
        pixels.lowBit = lowBit > 0 && lowBit + pixels.bitsStored <= bits ? lowBit : 0;
        pixels.inverted =
            photometric == "MONOCHROME1" && modality != Modality::Ct && modality != Modality::Pet;
        pixels.padding = paddingOf(file, isSigned);
    } else {
        pixels.problem =
            std::format("pixels of {} sample(s) with {} bits are not read", samples, bits);
    }
    return pixels;
}

DicomSlice sliceOf(DicomFile& file, std::size_t frame) {
    const auto numbers = [&](Tag tag) { return numbersIn(file.frameValue(tag, frame)); };
    const auto number = [&](Tag tag) { return numberIn(file.frameValue(tag, frame)); };
    const auto nonZero = [](std::optional<double> value, double fallback) {
        return value && *value != 0 ? *value : fallback;
    };
    DicomSlice slice;
    slice.frame = frame;
    if (const auto axes = numbers(ImageOrientation); axes.size() == 6) {
        const glm::dvec3 row(axes[0], axes[1], axes[2]);
        const glm::dvec3 column(axes[3], axes[4], axes[5]);
        if (glm::length(glm::cross(row, column)) > 0.1) {
            slice.alongRow = row;
            slice.alongColumn = column;
        }
    }
    auto spacing = numbers(PixelSpacing);
    spacing = spacing.empty() ? numbers(ImagerPixelSpacing) : spacing;
    const bool scaled = !spacing.empty() && std::min(spacing.front(), spacing.back()) > 1e-9;
    if (scaled) {
        // The distance between rows comes first.
        slice.alongColumn *= spacing.front();
        slice.alongRow *= spacing.back();
    }
    if (const auto position = numbers(ImagePosition); position.size() == 3) {
        slice.position = {position[0], position[1], position[2]};
    }
    if (scaled) {
        slice.thickness =
            std::abs(nonZero(number(SpacingBetweenSlices), nonZero(number(SliceThickness), 1)));
    }
    slice.slope = nonZero(number(RescaleSlope), nonZero(number(DoseScaling), 1));
    slice.intercept = number(RescaleIntercept).value_or(0);
    return slice;
}

/// Older multi-frame files give one position, and offsets or a spacing for the other frames.
void spreadFrames(DicomFile& file, std::vector<DicomSlice>& slices) {
    const auto offsets = numbersIn(file.value(FrameOffsets));
    const double spacing = numberIn(file.value(SpacingBetweenSlices)).value_or(0);
    const auto stated = numbersIn(file.value(ImagePosition));
    if (stated.size() != 3 || std::ranges::any_of(slices, [&](const DicomSlice& slice) {
            return slice.position != slices[0].position;
        })) {
        return;
    }
    for (std::size_t i = 1; i < slices.size() && slices[i].position; ++i) {
        const double offset = offsets.size() == slices.size() ? offsets[i] - offsets[0]
                                                              : static_cast<double>(i) * spacing;
        *slices[i].position += offset * sliceNormal(slices[i].alongRow, slices[i].alongColumn);
    }
}

/// A Siemens mosaic holds a volume's slices side by side, and is placed as if it were one slice.
void splitMosaic(DicomFile& file, DicomImage& image) {
    const std::string header = file.value(SiemensImageHeader);
    const auto stated = siemensNumbers(header, "NumberOfImagesInMosaic");
    const int count = stated.empty() ? integerIn(file.value(SiemensImagesInMosaic))
                                     : static_cast<int>(std::clamp(stated[0], 0.0, 1e6));
    const int side = static_cast<int>(std::ceil(std::sqrt(std::max(count, 1))));
    DicomPixels& pixels = image.pixels;
    if (count < 1 || count > 65536 || pixels.size % side != glm::ivec2(0)) {
        pixels.problem = "it is a mosaic, but the count of its slices is missing or wrong";
        return;
    }
    const glm::dvec2 margin = 0.5 * glm::dvec2(pixels.size - pixels.size / side);
    pixels.size /= side;
    pixels.tilesPerSide = side;
    DicomSlice slice = image.slices[0];
    const glm::dvec3 first = slice.position.value_or(glm::dvec3(0)) + margin.x * slice.alongRow +
                             margin.y * slice.alongColumn;
    glm::dvec3 step = slice.thickness * sliceNormal(slice.alongRow, slice.alongColumn);
    if (const auto normal = siemensNumbers(header, "SliceNormalVector"); normal.size() == 3) {
        step *= glm::dot(step, glm::dvec3(normal[0], normal[1], normal[2])) < 0 ? -1 : 1;
    }
    image.slices.clear();
    for (; slice.tile < count; ++slice.tile) {
        slice.position = first + static_cast<double>(slice.tile) * step;
        image.slices.push_back(slice);
    }
}

} // namespace

DicomImage readDicomImage(const File& source) {
    const std::unique_ptr<DicomFile> file = openDicom(source.bytes);
    DicomImage image;
    image.path = source.path;
    if (!file->isImage()) {
        return image;
    }
    image.seriesUid = unpadded(file->value(SeriesUid));
    if (numberIn(file->value(SeriesNumber))) {
        image.seriesNumber = integerIn(file->value(SeriesNumber));
    }
    image.instance = numberIn(file->value(InstanceNumber)).value_or(0);
    image.modality = modalityOf(unpadded(file->value(ModalityCode)));
    DicomPixels& pixels = image.pixels = pixelsOf(*file, image.modality);

    const auto frames =
        static_cast<std::size_t>(std::max(integerIn(file->value(NumberOfFrames)), 1));
    const std::size_t held =
        std::min(file->frameCapacity(pixels.frameBytes()), limits::folderEntries);
    const double mostUnpacked =
        std::min(limits::unpackedBytes(static_cast<double>(source.bytes.size())), 4e9);
    if (pixels.problem.empty() &&
        (held < frames || static_cast<double>(pixels.frameBytes()) > mostUnpacked)) {
        pixels.problem = std::format("its pixel data is too short for {} frame(s) of {} x {}",
                                     frames, pixels.size.x, pixels.size.y);
    }
    for (std::size_t frame = 0; frame < (pixels.problem.empty() ? frames : 1); ++frame) {
        image.slices.push_back(sliceOf(*file, frame));
    }
    if (image.slices.size() > 1) {
        spreadFrames(*file, image.slices);
    } else if (file->value(ImageType).contains("MOSAIC") && pixels.problem.empty()) {
        splitMosaic(*file, image);
    }
    return image;
}

} // namespace lamina::io
