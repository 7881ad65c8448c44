#include "io/dicom/jpeg2000/plain_picture.hpp"
#include "io/dicom/module/codecs.hpp"

#include <lamina/error.hpp>

#include <openjpeg.h>

#include <algorithm>
#include <cstring>
#include <memory>
#include <utility>

namespace lamina::io {
namespace {

struct CodeStream {
    std::span<const std::byte> bytes;
    std::size_t position = 0;

    static OPJ_SIZE_T read(void* target, OPJ_SIZE_T wanted, void* self) {
        CodeStream& source = *static_cast<CodeStream*>(self);
        const std::size_t count = std::min(wanted, source.bytes.size() - source.position);
        std::copy_n(source.bytes.data() + source.position, count, static_cast<std::byte*>(target));
        source.position += count;
        return count > 0 ? count : static_cast<OPJ_SIZE_T>(-1);
    }
    static OPJ_BOOL seek(OPJ_OFF_T position, void* self) {
        CodeStream& source = *static_cast<CodeStream*>(self);
        source.position = std::min(static_cast<std::size_t>(position), source.bytes.size());
        return std::cmp_equal(source.position, position) ? OPJ_TRUE : OPJ_FALSE;
    }
    static OPJ_OFF_T skip(OPJ_OFF_T count, void* self) {
        return seek(static_cast<OPJ_OFF_T>(static_cast<CodeStream*>(self)->position) + count,
                    self) != 0
                   ? count
                   : -1;
    }
};

void storeChannel(const std::int32_t* values, std::size_t channel, FrameShape shape,
                  std::span<std::byte> target) {
    const std::size_t pixels = shape.columns * shape.rows;
    const std::size_t width = target.size() / pixels / shape.samples;
    for (std::size_t i = 0; i < pixels && values != nullptr; ++i) {
        std::byte* sample = &target[((i * shape.samples) + channel) * width];
        // The usual width is spelt out, so that it is a move and not a call.
        width == 2 ? std::memcpy(sample, &values[i], 2) : std::memcpy(sample, &values[i], width);
    }
}

void decodeWithOpenJpeg(std::span<const std::byte> packed, FrameShape shape,
                        std::span<std::byte> target) {
    CodeStream source{packed};
    const std::shared_ptr<opj_stream_t> stream(opj_stream_create(1 << 16, OPJ_TRUE),
                                               opj_stream_destroy);
    opj_stream_set_user_data(stream.get(), &source, nullptr);
    opj_stream_set_user_data_length(stream.get(), packed.size());
    opj_stream_set_read_function(stream.get(), CodeStream::read);
    opj_stream_set_seek_function(stream.get(), CodeStream::seek);
    opj_stream_set_skip_function(stream.get(), CodeStream::skip);

    // DICOM asks for a bare code stream, but some tools wrap it as a JP2 file.
    const bool bare = !packed.empty() && packed[0] == std::byte{0xFF};
    const std::shared_ptr<opj_codec_t> codec(
        opj_create_decompress(bare ? OPJ_CODEC_J2K : OPJ_CODEC_JP2), opj_destroy_codec);
    opj_dparameters_t parameters;
    opj_set_default_decoder_parameters(&parameters);
    opj_image_t* image = nullptr;
    const bool opened = opj_setup_decoder(codec.get(), &parameters) != 0 &&
                        opj_read_header(stream.get(), codec.get(), &image) != 0;
    const std::shared_ptr<opj_image_t> owner(image, opj_image_destroy);
    const auto fits = [&] {
        return image->numcomps == shape.samples &&
               std::all_of(image->comps, image->comps + image->numcomps,
                           [&](const opj_image_comp_t& channel) {
                               return channel.w == shape.columns && channel.h == shape.rows;
                           });
    };
    if (!opened || !fits() || opj_decode(codec.get(), stream.get(), image) == 0 || !fits()) {
        throw Error("its JPEG 2000 data is corrupt, or unlike its header");
    }
    for (std::size_t channel = 0; channel < shape.samples; ++channel) {
        storeChannel(image->comps[channel].data, channel, shape, target);
    }
}

} // namespace

void decodeJpeg2000(std::span<const std::byte> packed, FrameShape shape,
                    std::span<std::byte> target) {
    const auto plain = shape.samples == 1 ? jpeg2000::decodePlain(packed, shape.columns, shape.rows)
                                          : std::nullopt;
    if (plain) {
        storeChannel(plain->data(), 0, shape, target);
    } else {
        decodeWithOpenJpeg(packed, shape, target);
    }
}

} // namespace lamina::io
