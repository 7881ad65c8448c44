#pragma once

#include "support/folder.hpp"

#include <gtest/gtest.h>
#include <openjpeg.h>

#include <algorithm>
#include <memory>
#include <vector>

namespace lamina::test {

/// A grey picture, as OpenJPEG writes it and reads it back. By default it is lossless.
struct Jpeg2000File {
    Jpeg2000File(std::vector<std::int32_t> values, unsigned columns) : samples(std::move(values)) {
        shape.dx = shape.dy = 1;
        shape.w = columns;
        shape.h = static_cast<unsigned>(samples.size() / columns);
        shape.prec = 16;
        opj_set_default_encoder_parameters(&options);
        options.numresolution = 1;
    }

    std::string encode() {
        const std::shared_ptr<opj_image_t> image(opj_image_create(1, &shape, OPJ_CLRSPC_GRAY),
                                                 opj_image_destroy);
        image->x1 = shape.w;
        image->y1 = shape.h;
        std::ranges::copy(samples, image->comps[0].data);
        const std::shared_ptr<opj_codec_t> codec(opj_create_compress(OPJ_CODEC_J2K),
                                                 opj_destroy_codec);
        opj_stream_t* stream = open(OPJ_FALSE);
        EXPECT_TRUE(opj_setup_encoder(codec.get(), &options, image.get()) &&
                    opj_start_compress(codec.get(), image.get(), stream) &&
                    opj_encode(codec.get(), stream) && opj_end_compress(codec.get(), stream));
        opj_stream_destroy(stream);
        return folder.read("a");
    }

    /// What was last encoded.
    std::vector<std::int32_t> decode() const {
        const std::shared_ptr<opj_codec_t> codec(opj_create_decompress(OPJ_CODEC_J2K),
                                                 opj_destroy_codec);
        const std::shared_ptr<opj_stream_t> stream(open(OPJ_TRUE), opj_stream_destroy);
        opj_dparameters_t defaults;
        opj_set_default_decoder_parameters(&defaults);
        opj_image_t* image = nullptr;
        const bool decoded = opj_setup_decoder(codec.get(), &defaults) != 0 &&
                             opj_read_header(stream.get(), codec.get(), &image) != 0 &&
                             opj_decode(codec.get(), stream.get(), image) != 0;
        const std::shared_ptr<opj_image_t> owner(image, opj_image_destroy);
        return decoded ? std::vector(image->comps[0].data, image->comps[0].data + samples.size())
                       : std::vector<std::int32_t>();
    }

    opj_stream_t* open(OPJ_BOOL toRead) const {
        return opj_stream_create_default_file_stream((folder / "a").c_str(), toRead);
    }

    std::vector<std::int32_t> samples;
    opj_image_cmptparm_t shape{};
    opj_cparameters_t options{};
    Folder folder;
};

} // namespace lamina::test
