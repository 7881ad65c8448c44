#include "io/dicom/module/codecs.hpp"

#include <lamina/error.hpp>

#include <charls/charls.h>

namespace lamina::io {

// DCMTK's own JPEG-LS codec is a copy of CharLS 1, which is no longer kept up.
bool decodeJpegLs(std::span<const std::byte> packed, FrameShape shape,
                  std::span<std::byte> target) {
    try {
        charls::jpegls_decoder decoder;
        decoder.source(packed.data(), packed.size()).read_header();
        const charls::frame_info frame = decoder.frame_info();
        const std::size_t size = decoder.destination_size();
        // Values of eight bits may be declared as words.
        const bool narrow = frame.bits_per_sample <= 8 && 2 * size == target.size();
        if (frame.width != shape.columns || frame.height != shape.rows ||
            (size != target.size() && !narrow)) {
            throw Error("its JPEG-LS data is unlike its header");
        }
        decoder.decode(target.data(), size);
        for (std::size_t i = narrow ? size : 0; i-- > 0;) {
            target[2 * i] = target[i];
            target[(2 * i) + 1] = {};
        }
        return decoder.interleave_mode() == charls::interleave_mode::none;
    } catch (const charls::jpegls_error& error) {
        throw Error(std::string("its JPEG-LS data is corrupt: ") + error.what());
    }
}

} // namespace lamina::io
