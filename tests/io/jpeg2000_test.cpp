#include "io/dicom/jpeg2000/plain_picture.hpp"
#include "io/jpeg2000_file.hpp"
#include "io/reader_test.hpp"

#include <cmath>

namespace lamina::test {
namespace {

class Jpeg2000 : public ReaderTest {
protected:
    int between(int low, int high) { return std::uniform_int_distribution(low, high)(random); }

    /// Waves with noise and sparse spikes, under random options that a plain stream may have.
    std::unique_ptr<Jpeg2000File> randomFile(int longestSide) {
        const int columns = between(1, longestSide);
        const int rows = between(1, longestSide);
        const int precision = between(2, 16);
        const bool isSigned = between(0, 1) == 1;
        const int middle = 1 << (precision - 1);
        const int noise = middle >> between(1, precision);
        const int waves = middle >> between(0, precision);
        std::vector<std::int32_t> samples;
        for (int i = 0; i < columns * rows; ++i) {
            const auto wave =
                static_cast<int>(waves * std::sin((i % columns) + (0.1 * i / columns)));
            const int reach = between(0, 200) == 0 ? 2 * middle : noise;
            samples.push_back(std::clamp(wave + between(-reach, reach), -middle, middle - 1) +
                              (isSigned ? 0 : middle));
        }
        auto file = std::make_unique<Jpeg2000File>(samples, columns);
        file->shape.prec = precision;
        file->shape.sgnd = isSigned ? 1 : 0;
        opj_cparameters_t& coding = file->options;
        coding.numresolution = between(1, 1 + std::ilogb(std::min(columns, rows)));
        coding.cblockw_init = 16 << between(0, 2);
        coding.cblockh_init = 16 << between(0, 2);
        coding.prog_order = static_cast<OPJ_PROG_ORDER>(between(0, 4));
        coding.cp_disto_alloc = 1;
        coding.tcp_numlayers = between(1, 4);
        for (int layer = 0; layer + 1 < coding.tcp_numlayers; ++layer) {
            coding.tcp_rates[layer] = static_cast<float>(40 >> layer);
        }
        return file;
    }

    static auto decoded(std::string_view stream, const Jpeg2000File& file) {
        return io::jpeg2000::decodePlain(std::as_bytes(std::span(stream)), file.shape.w,
                                         file.shape.h);
    }

    std::mt19937 random{7};
};

TEST_F(Jpeg2000, PlainStreamsGiveBackWhatOpenJpegWasGiven) {
    for (int round = 0; round < 150; ++round) {
        const auto file = randomFile(round % 3 == 0 ? 150 : round % 3 == 1 ? 40 : 6);
        const std::string stream = file->encode();
        write("a.j2k", stream);
        ASSERT_EQ(decoded(stream, *file), file->samples) << "round " << round;
    }
}

TEST_F(Jpeg2000, StreamsWithoutTheirLastPassesGiveWhatOpenJpegDoes) {
    int lossy = 0;
    for (int round = 0; round < 40; ++round) {
        const auto file = randomFile(100);
        file->options.tcp_rates[file->options.tcp_numlayers - 1] = 8;
        const std::string stream = file->encode();
        const std::vector<std::int32_t> expected = file->decode();
        lossy += expected != file->samples ? 1 : 0;
        ASSERT_EQ(decoded(stream, *file), expected) << "round " << round;
    }
    EXPECT_GT(lossy, 20);
}

TEST_F(Jpeg2000, OtherKindsAreDeclined) {
    using Change = void (*)(opj_cparameters_t&);
    for (const Change change : std::initializer_list<Change>{
             [](opj_cparameters_t& o) { o.irreversible = 1; },
             [](opj_cparameters_t& o) { o.mode = 1; },
             [](opj_cparameters_t& o) { o.csty = 2; },
             [](opj_cparameters_t& o) { o.roi_compno = 0, o.roi_shift = 2; },
             [](opj_cparameters_t& o) { o.cblockw_init = 128, o.cblockh_init = 32; },
             [](opj_cparameters_t& o) { o.tile_size_on = 1, o.cp_tdx = o.cp_tdy = 16; },
             [](opj_cparameters_t& o) { o.tp_on = 1, o.tp_flag = 'R'; },
         }) {
        Jpeg2000File file(std::vector<std::int32_t>(1024, 7), 32);
        file.options.numresolution = 2;
        ASSERT_EQ(decoded(file.encode(), file), file.samples);
        change(file.options);
        EXPECT_EQ(decoded(file.encode(), file), std::nullopt);
    }
}

TEST_F(Jpeg2000, CutStreamsAndOtherSizesAreDeclined) {
    const auto file = randomFile(30);
    const std::string stream = file->encode();
    for (std::size_t length = 0; length < stream.size(); ++length) {
        EXPECT_EQ(decoded(stream.substr(0, length), *file), std::nullopt) << length;
    }
    ++file->shape.w;
    EXPECT_EQ(decoded(stream, *file), std::nullopt);
}

} // namespace
} // namespace lamina::test
