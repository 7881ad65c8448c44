#pragma once

#include "io/reader_test.hpp"

#include <tiffio.h>

namespace lamina::test {

/// Pages for libtiff to write.
struct TiffFile {
    glm::ivec3 size{1};
    std::string values = {};
    int bits = 8;
    int format = SAMPLEFORMAT_UINT;
    int samples = 1;
    int compression = COMPRESSION_NONE;
    bool tiled = false;
    /// As for TIFFOpen: b is big-endian, and 8 is BigTIFF.
    std::string mode = "w";
    std::string description = {};
    double resolution = 72;

    std::string bytes() const {
        const Folder folder;
        TIFF* tiff = TIFFOpen((folder / "a").c_str(), mode.c_str());
        for (int page = 0; page < size.z; ++page) {
            writeFields(tiff, page == 0);
            writePixels(tiff, page);
            TIFFWriteDirectory(tiff);
        }
        TIFFClose(tiff);
        return folder.read("a");
    }

private:
    static constexpr int tileSide = 16;

    void writeFields(TIFF* tiff, bool first) const {
        for (const auto& [tag, value] :
             {std::pair(TIFFTAG_IMAGEWIDTH, size.x),
              {TIFFTAG_IMAGELENGTH, size.y},
              {TIFFTAG_BITSPERSAMPLE, bits},
              {TIFFTAG_SAMPLEFORMAT, format},
              {TIFFTAG_SAMPLESPERPIXEL, samples},
              {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
              {TIFFTAG_COMPRESSION, compression},
              {TIFFTAG_PHOTOMETRIC, samples > 1 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
              {tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP, tiled ? tileSide : 3}}) {
            TIFFSetField(tiff, tag, value);
        }
        TIFFSetField(tiff, TIFFTAG_XRESOLUTION, resolution);
        TIFFSetField(tiff, TIFFTAG_YRESOLUTION, resolution);
        if (tiled) {
            TIFFSetField(tiff, TIFFTAG_TILEWIDTH, tileSide);
        }
        if (const std::uint16_t alpha = EXTRASAMPLE_UNASSALPHA; samples == 4) {
            TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &alpha);
        }
        if (first && !description.empty()) {
            TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, description.c_str());
        }
    }

    /// A tiled page must be no higher than one tile.
    void writePixels(TIFF* tiff, int page) const {
        const auto width = static_cast<std::size_t>(bits * samples / 8);
        const auto row = [&](int y) {
            return values.substr(width * size.x * ((page * size.y) + y), width * size.x);
        };
        for (int y = 0; y < size.y && !tiled; ++y) {
            TIFFWriteScanline(tiff, row(y).data(), y);
        }
        for (int x = 0; x < size.x && tiled; x += tileSide) {
            std::string tile(width * tileSide * tileSide, '\0');
            for (int y = 0; y < size.y; ++y) {
                row(y).copy(&tile[width * tileSide * y], width * tileSide, width * x);
            }
            TIFFWriteTile(tiff, tile.data(), x, 0, 0, 0);
        }
    }
};

} // namespace lamina::test
