#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

namespace lamina::io {

/// The group in the high half and the element in the low one.
using DicomTag = std::uint32_t;

/// A parsed DICOM file. DCMTK, CharLS and OpenJPEG do the work, in a module that is loaded on first
/// use, because their libraries would add to the start of every run. Functions throw Error.
class DicomFile {
public:
    /// How a frame with three samples came out.
    struct Colors {
        bool planar = false;
        bool yCbCr = false;
    };

    DicomFile() = default;
    DicomFile(const DicomFile&) = delete;
    DicomFile& operator=(const DicomFile&) = delete;
    virtual ~DicomFile() = default;

    /// False for reports, directories and the like.
    virtual bool isImage() = 0;
    /// The values with backslashes between; the bytes for a binary element; empty if absent.
    virtual std::string value(DicomTag tag) = 0;
    /// The same, but a frame's own functional groups and the shared ones come first.
    virtual std::string frameValue(DicomTag tag, std::size_t frame) = 0;
    /// The most frames of this size that the pixel data could hold.
    virtual std::size_t frameCapacity(std::size_t frameBytes) = 0;
    /// Fills `target`, which has a frame's size, in native byte order.
    virtual Colors decode(std::size_t frame, std::span<std::byte> target) = 0;
};

/// `bytes` must outlive the result.
std::unique_ptr<DicomFile> openDicom(std::span<const std::byte> bytes);

/// The module's one entry point. The caller owns the result.
extern "C" [[gnu::visibility("default")]] DicomFile* laminaOpenDicom(const std::byte* data,
                                                                     std::size_t size);

} // namespace lamina::io
