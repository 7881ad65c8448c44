#include "io/dicom/dicom_file.hpp"
#include "io/dicom/module/codecs.hpp"
#include "io/dicom/module/memory_stream.hpp"

#include <lamina/error.hpp>

#include <dcmtk/dcmdata/dcdeftag.h>
#include <dcmtk/dcmdata/dcfilefo.h>
#include <dcmtk/dcmdata/dcmetinf.h>
#include <dcmtk/dcmdata/dcpixel.h>
#include <dcmtk/dcmdata/dcpixseq.h>
#include <dcmtk/dcmdata/dcpxitem.h>
#include <dcmtk/dcmdata/dcuid.h>
#include <dcmtk/dcmjpeg/djdecode.h>

#include <array>
#include <vector>

namespace lamina::io {
namespace {

/// DCMTK keeps its decoders and its logger in globals.
struct DcmtkSetUp {
    DcmtkSetUp() {
        OFLog::getLogger("dcmtk").setLogLevel(OFLogger::OFF_LOG_LEVEL);
        DJDecoderRegistration::registerCodecs(EDC_photometricInterpretation, EUC_never,
                                              EPC_colorByPixel);
    }
    DcmtkSetUp(const DcmtkSetUp&) = delete;
    DcmtkSetUp& operator=(const DcmtkSetUp&) = delete;
    ~DcmtkSetUp() { DJDecoderRegistration::cleanup(); }
};

template <class T> std::vector<T*> childrenOf(DcmObject* container) {
    std::vector<T*> children;
    for (DcmObject* child = nullptr;
         container != nullptr && (child = container->nextInContainer(child)) != nullptr;) {
        children.push_back(static_cast<T*>(child));
    }
    return children;
}

std::string valueIn(DcmItem& item, const DcmTagKey& key) {
    DcmElement* element = nullptr;
    if (item.findAndGetElement(key, element).bad() || !element->isLeaf()) {
        return {};
    }
    if (const DcmEVR kind = element->ident(); kind == EVR_OB || kind == EVR_OW || kind == EVR_UN ||
                                              kind == EVR_UNKNOWN || kind == EVR_UNKNOWN2B) {
        std::string bytes(element->getLength(), '\0');
        return element->getPartialValue(bytes.data(), 0, element->getLength()).good() ? bytes : "";
    }
    // Joining many values takes DCMTK quadratic time, so strings are taken as they are stored.
    if (char* text = nullptr; element->isaString()) {
        return element->getString(text).good() && text != nullptr ? text : "";
    }
    std::string joined;
    OFString one;
    for (unsigned long i = 0; i < 16 && element->getOFString(one, i).good(); ++i) {
        joined.append(i == 0 ? "" : "\\").append(one.c_str());
    }
    return joined;
}

class DcmtkFile : public DicomFile {
public:
    explicit DcmtkFile(std::span<const std::byte> bytes) {
        MemoryStream stream(bytes);
        constexpr Uint32 longestLoaded = 256;
        file_.transferInit();
        // Some writers leave stray bytes after the pixels.
        const OFCondition status = file_.readUntilTag(stream, EXS_Unknown, EGL_noChange,
                                                      longestLoaded, DcmTagKey(0x7FE0, 0x0011));
        const bool pixelsAreWhole = data().findAndGetElement(DCM_PixelData, pixels_).good() &&
                                    pixels_->transferState() == ERW_ready && !stream.cutShort();
        file_.transferEnd();
        if (stream.tooDeep()) {
            throw Error("its sequences are nested too deeply");
        }
        if (!pixelsAreWhole && (pixels_ != nullptr || claimsImage(status.good()))) {
            throw Error(status.good()
                            ? "it has no integer pixel data; it may be cut short"
                            : "the file is cut short or corrupt near offset " +
                                  std::to_string(stream.tell()) + " (" + status.text() + ")");
        }
        shared_ = groupsOf(DCM_SharedFunctionalGroupsSequence);
        perFrame_ = groupsOf(DCM_PerFrameFunctionalGroupsSequence);
        findFragments();
    }

    bool isImage() override { return pixels_ != nullptr; }

    std::string value(DicomTag tag) override { return valueIn(data(), keyOf(tag)); }

    std::string frameValue(DicomTag tag, std::size_t frame) override {
        for (DcmItem* groups : {frame < perFrame_.size() ? perFrame_[frame] : nullptr,
                                shared_.empty() ? nullptr : shared_[0]}) {
            for (DcmElement* group : childrenOf<DcmElement>(groups)) {
                // Private groups repeat the standard's tags with other meanings.
                const bool standard = group->ident() == EVR_SQ && !group->getTag().isPrivate();
                auto* item =
                    standard ? static_cast<DcmItem*>(group->nextInContainer(nullptr)) : nullptr;
                if (std::string found = item != nullptr ? valueIn(*item, keyOf(tag)) : "";
                    !found.empty()) {
                    return found;
                }
            }
        }
        return value(tag);
    }

    std::size_t frameCapacity(std::size_t frameBytes) override {
        return syntax().isEncapsulated() ? frameStarts_.size()
                                         : pixels_->getLengthField() / frameBytes;
    }

    Colors decode(std::size_t frame, std::span<std::byte> target) override {
        OFString model;
        data().findAndGetOFString(DCM_PhotometricInterpretation, model);
        const E_TransferSyntax kind = syntax().getXfer();
        const auto isYCbCr = [&] {
            return std::string_view(model.data(), model.size()).starts_with("YBR_FULL");
        };
        const FrameShape shape{number(DCM_Columns), number(DCM_Rows),
                               std::max<std::size_t>(number(DCM_SamplesPerPixel), 1)};
        if (kind >= EXS_JPEG2000LosslessOnly && kind <= EXS_JPEG2000Multicomponent) {
            decodeJpeg2000(packedFrame(frame), shape, target);
            return {false, isYCbCr()};
        }
        if (kind == EXS_RLELossless) {
            decodeRunLength(packedFrame(frame), shape, target);
            return {false, isYCbCr()};
        }
        if (kind == EXS_JPEGLSLossless || kind == EXS_JPEGLSLossy) {
            return {decodeJpegLs(packedFrame(frame), shape, target), isYCbCr()};
        }
        // DCMTK wants a buffer of even length.
        std::vector<std::byte> padded(target.size() % 2 == 0 ? 0 : target.size() + 1);
        const std::span<std::byte> buffer = padded.empty() ? target : padded;
        Uint32 fragment = frame < frameStarts_.size() ? frameStarts_[frame] : 0;
        const OFCondition status =
            pixels_->getUncompressedFrame(&data(), static_cast<Uint32>(frame), fragment,
                                          buffer.data(), static_cast<Uint32>(buffer.size()), model);
        if (status.bad()) {
            throw Error(std::string("cannot decode its pixels, stored as ") +
                        syntax().getXferName() + " (" + status.text() + ")");
        }
        std::copy_n(padded.begin(), padded.empty() ? 0 : target.size(), target.begin());
        return {!syntax().isEncapsulated() && number(DCM_PlanarConfiguration) == 1, isYCbCr()};
    }

private:
    static DcmTagKey keyOf(DicomTag tag) {
        return {static_cast<Uint16>(tag >> 16), static_cast<Uint16>(tag)};
    }
    DcmDataset& data() { return *file_.getDataset(); }
    DcmXfer syntax() { return data().getOriginalXfer(); }

    std::size_t number(const DcmTagKey& key) {
        Uint16 value = 0;
        data().findAndGetUint16(key, value);
        return value;
    }

    /// Whether a file without pixels ought to have had some.
    bool claimsImage(bool parsed) {
        const char* kind = nullptr;
        if (file_.getMetaInfo()->findAndGetString(DCM_MediaStorageSOPClassUID, kind).bad() ||
            kind == nullptr) {
            data().findAndGetString(DCM_SOPClassUID, kind);
        }
        return kind == nullptr
                   ? !parsed || data().card() == 0 || data().tagExists(DCM_Rows)
                   : dcmIsImageStorageSOPClassUID(kind) || (!parsed && data().card() == 0);
    }

    std::vector<DcmItem*> groupsOf(const DcmTagKey& key) {
        DcmSequenceOfItems* sequence = nullptr;
        data().findAndGetSequence(key, sequence);
        return childrenOf<DcmItem>(sequence);
    }

    /// The offset table is often empty or wrong, so a frame starts where a code stream does.
    void findFragments() {
        auto* pixels = dynamic_cast<DcmPixelData*>(pixels_);
        DcmPixelSequence* sequence = nullptr;
        if (pixels == nullptr ||
            pixels->getEncapsulatedRepresentation(syntax().getXfer(), nullptr, sequence).bad()) {
            return;
        }
        fragments_ = childrenOf<DcmPixelItem>(sequence);
        Sint32 frames = 1;
        data().findAndGetSint32(DCM_NumberOfFrames, frames);
        const bool oneEach = std::ssize(fragments_) - 1 == frames;
        for (Uint32 i = 1; i < fragments_.size(); ++i) {
            std::array<char, 8> start{};
            const auto startsStream = [&] {
                const std::string_view text(start.data(), start.size());
                return fragments_[i]->getPartialValue(start.data(), 0, start.size()).good() &&
                       (text.starts_with("\xFF\xD8\xFF") || text.starts_with("\xFF\x4F\xFF\x51") ||
                        text.ends_with("jP  "));
            };
            if (i == 1 || oneEach || (frames > 1 && startsStream())) {
                frameStarts_.push_back(i);
            }
        }
    }

    std::vector<std::byte> packedFrame(std::size_t frame) {
        std::vector<std::byte> packed;
        const std::size_t end =
            frame + 1 < frameStarts_.size() ? frameStarts_[frame + 1] : fragments_.size();
        for (std::size_t i = frame < frameStarts_.size() ? frameStarts_[frame] : end; i < end;
             ++i) {
            const Uint32 length = fragments_[i]->getLength();
            packed.resize(packed.size() + length);
            fragments_[i]->getPartialValue(packed.data() + packed.size() - length, 0, length);
        }
        return packed;
    }

    DcmFileFormat file_;
    DcmElement* pixels_ = nullptr;
    std::vector<DcmItem*> shared_;
    std::vector<DcmItem*> perFrame_;
    /// The first is the offset table.
    std::vector<DcmPixelItem*> fragments_;
    std::vector<Uint32> frameStarts_;
};

} // namespace

DicomFile* laminaOpenDicom(const std::byte* data, std::size_t size) {
    static const DcmtkSetUp once;
    return new DcmtkFile({data, size});
}

} // namespace lamina::io
