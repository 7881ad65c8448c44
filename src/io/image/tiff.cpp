#include "io/image/tiff.hpp"

#include <lamina/error.hpp>

#include <tiffio.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <format>
#include <utility>

// libtiff's own version of this would link jbigkit, which is under the GPL. With it defined here,
// the linker leaves that part of the static library out, and JBIG pages are refused.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int TIFFInitJBIG(TIFF* /*file*/, int /*scheme*/) {
    return 1;
}

namespace lamina::io {
namespace {

/// A libtiff handle on bytes in memory, which keeps libtiff's messages to itself.
class Tiff {
public:
    /// Opens the page whose directory is at `offset`, or the first one.
    explicit Tiff(Bytes bytes, std::optional<std::uint64_t> offset = {})
        : bytes_(std::move(bytes)) {
        const std::unique_ptr<TIFFOpenOptions, void (*)(TIFFOpenOptions*)> options(
            TIFFOpenOptionsAlloc(), TIFFOpenOptionsFree);
        TIFFOpenOptionsSetErrorHandlerExtR(options.get(), keepMessage, this);
        TIFFOpenOptionsSetWarningHandlerExtR(options.get(), keepMessage, nullptr);
        const auto write = [](thandle_t, void*, tmsize_t) -> tmsize_t { return -1; };
        const auto close = [](thandle_t) { return 0; };
        const auto size = [](thandle_t self) -> toff_t { return of(self).bytes_.size(); };
        // c: do not chop strips. m: do not map. h: read no page yet.
        handle_.reset(TIFFClientOpenExt("TIFF", offset ? "rcmh" : "rcm", this, read, write, seek,
                                        close, size, nullptr, nullptr, options.get()));
        check(handle_ && (!offset || TIFFSetSubDirectory(*this, *offset) != 0));
    }
    Tiff(const Tiff&) = delete;
    Tiff& operator=(const Tiff&) = delete;
    ~Tiff() = default;

    operator TIFF*() const { return handle_.get(); }

    template <class T> T field(std::uint32_t tag, T fallback = {}) const {
        TIFFGetFieldDefaulted(*this, tag, &fallback);
        return fallback;
    }

    void check(bool succeeded) const {
        if (!succeeded || cutShort_) {
            throw Error(std::format("bad TIFF data: {}",
                                    cutShort_ ? "the file is cut short" : message_.data()));
        }
    }

private:
    static Tiff& of(thandle_t self) { return *static_cast<Tiff*>(self); }

    static int keepMessage(TIFF* /*file*/, void* self, const char* /*module*/, const char* format,
                           va_list values) {
        if (self != nullptr) {
            std::vsnprintf(of(self).message_.data(), of(self).message_.size(), format, values);
        }
        return 1;
    }
    static tmsize_t read(thandle_t self, void* target, tmsize_t size) {
        Tiff& tiff = of(self);
        const std::size_t count =
            asText(tiff.bytes_)
                .copy(static_cast<char*>(target), static_cast<std::size_t>(size),
                      std::min(tiff.position_, tiff.bytes_.size()));
        tiff.position_ += count;
        tiff.cutShort_ |= std::cmp_less(count, size);
        return static_cast<tmsize_t>(count);
    }
    static toff_t seek(thandle_t self, toff_t offset, int from) {
        Tiff& tiff = of(self);
        const std::size_t end = from == SEEK_END ? tiff.bytes_.size() : 0;
        return tiff.position_ = offset + (from == SEEK_CUR ? tiff.position_ : end);
    }

    Bytes bytes_;
    std::size_t position_ = 0;
    /// libtiff takes a directory that it can only partly read for the last one.
    bool cutShort_ = false;
    std::array<char, 200> message_{};
    std::unique_ptr<TIFF, void (*)(TIFF*)> handle_{nullptr, TIFFClose};
};

/// ImageJ stores its display table as a palette, beside the true values.
std::optional<VoxelType> valueTypeOf(const Tiff& tiff, bool fromImageJ) {
    using enum VoxelType;
    const auto photometric = tiff.field<std::uint16_t>(TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    const auto format = tiff.field<std::uint16_t>(TIFFTAG_SAMPLEFORMAT);
    const bool grey =
        photometric <= PHOTOMETRIC_MINISBLACK || (photometric == PHOTOMETRIC_PALETTE && fromImageJ);
    if (!grey || tiff.field<std::uint16_t>(TIFFTAG_SAMPLESPERPIXEL) != 1 ||
        format > SAMPLEFORMAT_VOID) {
        return std::nullopt;
    }
    std::vector types{UInt8, UInt16, UInt32};
    if (format == SAMPLEFORMAT_INT) {
        types = {Int8, Int16, Int32};
    } else if (format == SAMPLEFORMAT_IEEEFP) {
        types = {Float32, Float64};
    }
    const auto found = std::ranges::find(types, tiff.field<std::uint16_t>(TIFFTAG_BITSPERSAMPLE),
                                         [](VoxelType type) { return 8 * voxelBytes(type); });
    return found == types.end() ? std::nullopt : std::optional(*found);
}

void decodeStrips(const Tiff& tiff, std::span<std::byte> target) {
    for (std::uint32_t strip = 0; !target.empty(); ++strip) {
        const tmsize_t wanted = std::min(TIFFStripSize(tiff), std::ssize(target));
        tiff.check(wanted > 0 &&
                   TIFFReadEncodedStrip(tiff, strip, target.data(), wanted) == wanted);
        target = target.subspan(static_cast<std::size_t>(wanted));
    }
}

void decodeTiles(const Tiff& tiff, glm::uvec2 size, std::span<std::byte> target) {
    const std::size_t width = target.size() / size.x / size.y;
    const std::size_t tileWidth = tiff.field<std::uint32_t>(TIFFTAG_TILEWIDTH);
    const std::size_t tileHeight = tiff.field<std::uint32_t>(TIFFTAG_TILELENGTH);
    const Buffer<std::byte> tile(TIFFTileSize64(tiff));
    for (std::size_t y = 0; y < size.y; y += tileHeight) {
        for (std::size_t x = 0; x < size.x; x += tileWidth) {
            tiff.check(TIFFReadTile(tiff, tile.data(), x, y, 0, 0) == std::ssize(tile));
            for (std::size_t row = 0; row < std::min(tileHeight, size.y - y); ++row) {
                std::copy_n(&tile[row * tileWidth * width], std::min(tileWidth, size.x - x) * width,
                            &target[(((y + row) * size.x) + x) * width]);
            }
        }
    }
}

Picture decodeColors(const Tiff& tiff, glm::ivec2 size) {
    // libtiff premultiplies, unless it believes that the file already has.
    std::uint16_t extras = 0;
    const std::uint16_t* kinds = nullptr;
    TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
    const bool premultiplied = extras > 0 && kinds[0] == EXTRASAMPLE_ASSOCALPHA;
    if (extras > 0 && kinds[0] == EXTRASAMPLE_UNASSALPHA) {
        const std::vector<std::uint16_t> claimed(extras, EXTRASAMPLE_ASSOCALPHA);
        TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, extras, claimed.data());
    }
    const Buffer<Rgba> pixels = pixelBuffer(size);
    // Asking for the file's own orientation leaves the rows as they are stored.
    tiff.check(TIFFReadRGBAImageOriented(tiff, size.x, size.y,
                                         reinterpret_cast<std::uint32_t*>(pixels.data()),
                                         tiff.field<std::uint16_t>(TIFFTAG_ORIENTATION), 1) != 0);
    for (Rgba& pixel : pixels.first(premultiplied ? pixels.size() : 0)) {
        const unsigned alpha = std::max<unsigned>(pixel.a, 1);
        pixel = {glm::min((glm::uvec3(pixel) * 255U + alpha / 2) / alpha, 255U), pixel.a};
    }
    return {size, pixels.share()};
}

/// The bytes of the file that the current page's strips or tiles span. They must all be there.
Bytes storedPart(const Tiff& tiff, const Bytes& file) {
    const std::uint32_t pieces =
        TIFFIsTiled(tiff) != 0 ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
    std::uint64_t first = file.size();
    std::uint64_t end = 0;
    for (std::uint32_t piece = 0; piece < pieces; ++piece) {
        const std::uint64_t offset = TIFFGetStrileOffset(tiff, piece);
        const std::uint64_t length = TIFFGetStrileByteCount(tiff, piece);
        if (length == 0 || offset > file.size() || length > file.size() - offset) {
            throw Error(
                std::format("bad TIFF data: page {} lacks pixels, as in a file that is cut short",
                            TIFFCurrentDirectory(tiff) + 1));
        }
        first = std::min(first, offset);
        end = std::max(end, offset + length);
    }
    return file.slice(first, std::max(first, end) - first);
}

/// Where the current page's strips start, if they are uncompressed and follow each other.
std::optional<std::size_t> plainOffsetOf(const Tiff& tiff) {
    if (tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) != COMPRESSION_NONE ||
        TIFFIsTiled(tiff) != 0 ||
        tiff.field<std::uint16_t>(TIFFTAG_FILLORDER) != FILLORDER_MSB2LSB) {
        return std::nullopt;
    }
    const std::uint64_t first = TIFFGetStrileOffset(tiff, 0);
    const std::uint64_t stripSize = TIFFStripSize64(tiff);
    for (std::uint32_t strip = 1; strip < TIFFNumberOfStrips(tiff); ++strip) {
        if (TIFFGetStrileOffset(tiff, strip) != first + (strip * stripSize)) {
            return std::nullopt;
        }
    }
    return first;
}

ImageHeader pageOf(const Tiff& tiff, const Bytes& file, bool fromImageJ) {
    const auto sizeOf = [&](std::uint32_t width, std::uint32_t height) {
        return glm::ivec2(glm::min(
            glm::uvec2(tiff.field<std::uint32_t>(width), tiff.field<std::uint32_t>(height)),
            glm::uvec2(INT32_MAX)));
    };
    const glm::ivec2 size = sizeOf(TIFFTAG_IMAGEWIDTH, TIFFTAG_IMAGELENGTH);
    const Bytes stored = storedPart(tiff, file);
    // Zstandard packs an empty page best.
    const bool plain = tiff.field<std::uint16_t>(TIFFTAG_COMPRESSION) == COMPRESSION_NONE;
    const double mostHeld = (plain ? 8.0 : 32768.0) * static_cast<double>(stored.size());
    checkImageSize(size, mostHeld);
    if (TIFFIsTiled(tiff) != 0) {
        checkImageSize(sizeOf(TIFFTAG_TILEWIDTH, TIFFTAG_TILELENGTH), mostHeld);
    }
    const std::uint64_t offset = TIFFCurrentDirOffset(tiff);
    ImageHeader page{size, [=](int) { return decodeColors(Tiff(file, offset), size); },
                     valueTypeOf(tiff, fromImageJ)};
    const bool asStored = plainOffsetOf(tiff) && TIFFIsByteSwapped(tiff) == 0;
    page.decodeValues = [=](std::span<std::byte> target) {
        if (asStored && stored.size() == target.size()) {
            std::ranges::copy(stored, target.begin());
        } else if (const Tiff reopened(file, offset); TIFFIsTiled(reopened) != 0) {
            decodeTiles(reopened, size, target);
        } else {
            decodeStrips(reopened, target);
        }
        releasePages(stored);
    };
    return page;
}

} // namespace

bool isTiff(std::string_view start) {
    using namespace std::string_view_literals;
    return start.starts_with("II*\0"sv) || start.starts_with("MM\0*"sv) ||
           start.starts_with("II+\0"sv) || start.starts_with("MM\0+"sv);
}

TiffContents readTiffContents(const Bytes& bytes, std::size_t mostPages) {
    const Tiff tiff(bytes);
    TiffContents contents;
    contents.description = tiff.field<const char*>(TIFFTAG_IMAGEDESCRIPTION, "");
    contents.resolution = {tiff.field<float>(TIFFTAG_XRESOLUTION),
                           tiff.field<float>(TIFFTAG_YRESOLUTION)};
    contents.order = TIFFIsBigEndian(tiff) != 0 ? std::endian::big : std::endian::little;
    const bool fromImageJ = contents.description.starts_with("ImageJ=");
    while (true) {
        const bool last = TIFFLastDirectory(tiff) != 0;
        const bool reduced =
            (tiff.field<std::uint32_t>(TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE) != 0;
        if (!reduced || (last && contents.pages.empty())) {
            contents.pages.push_back(pageOf(tiff, bytes, fromImageJ));
            contents.plainOffsets.push_back(plainOffsetOf(tiff));
        }
        if (last || contents.pages.size() == mostPages) {
            releasePages(bytes);
            return contents;
        }
        tiff.check(TIFFReadDirectory(tiff) != 0);
    }
}

ImageHeader readTiff(const Bytes& bytes) {
    return readTiffContents(bytes, 1).pages[0];
}

} // namespace lamina::io
