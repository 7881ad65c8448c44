#include "io/reader_test.hpp"

#include <nifti/nifti2_io.h>

#include <format>

namespace lamina::test {
namespace {

/// The reference library makes the headers.
class Nifti : public ReaderTest {
protected:
    Nifti() { describe({3, 2, 2, 2}, DT_UINT8); }

    void describe(const std::array<std::int64_t, 8>& dim, int type) {
        image.reset(nifti_make_new_nim(dim.data(), type, 0));
    }
    std::string header(int version = 1, bool pair = false, bool swapped = false) {
        image->nifti_type =
            (pair ? NIFTI_FTYPE_NIFTI1_2 : NIFTI_FTYPE_NIFTI1_1) + (version == 2 ? 3 : 0);
        image->iname_offset = pair ? 0 : std::array{352, 544}.at(version - 1);
        nifti_1_header one;
        nifti_2_header two;
        nifti_convert_nim2n1hdr(image.get(), &one);
        nifti_convert_nim2n2hdr(image.get(), &two);
        if (swapped) {
            nifti_swap_as_nifti1(&one);
            nifti_swap_as_nifti2(&two);
        }
        return (version == 1 ? bytesOf<nifti_1_header>({one}) : bytesOf<nifti_2_header>({two})) +
               std::string(4, '\0');
    }
    Volume small() { return volume(write("v.nii", header() + eight)); }

    std::unique_ptr<nifti_image, void (*)(nifti_image*)> image{nullptr, nifti_image_free};
};

TEST_F(Nifti, RandomVolumesComeBackInEachVersionOrderAndPacking) {
    constexpr std::array types{DT_UINT8,  DT_INT8,  DT_UINT16,  DT_INT16,
                               DT_UINT32, DT_INT32, DT_FLOAT32, DT_FLOAT64};
    for (unsigned seed = 0; seed < 32; ++seed) {
        const RandomVolume source(seed);
        const int version = 1 + static_cast<int>(seed / 8 % 2);
        const bool big = seed >= 16;
        const std::string data = source.bytes(big ? std::endian::big : std::endian::little);
        describe({3, source.size.x, source.size.y, source.size.z}, types.at(seed % 8));
        const std::string whole = header(version, false, big) + data;
        EXPECT_EQ(volume(write("v.nii", whole))->size, source.size);
        write("pair.hdr", header(version, true, big));
        for (const Path& path : {Path("v.nii"), write("V.NII.GZ", gzipped(whole)),
                                 write("pair.img.gz", gzipped(data)), Path("pair.hdr")}) {
            EXPECT_EQ(values(path), source.values) << seed << path;
        }
    }
}

TEST_F(Nifti, ThePlaceIsTheSformElseTheQformElseThePixdimInLps) {
    image->dx = 2, image->dy = 3, image->dz = 4;
    EXPECT_TRUE(isPlaced(small(), {-2, 0, 0, 0, -3, 0, 0, 0, 4, 0, 0, 0}));

    image->qform_code = 1, image->qfac = -1;
    image->quatern_b = 0.1, image->quatern_c = -0.5, image->quatern_d = 0.3, image->qoffset_x = 7;
    const nifti_dmat44 ras = nifti_quatern_to_dmat44(0.1, -0.5, 0.3, 7, 0, 0, 2, 3, 4, -1);
    std::array<double, 12> lps{};
    for (std::size_t i = 0; i < lps.size(); ++i) {
        lps.at(i) = ras.m[i % 3][i / 3] * (i % 3 == 2 ? 1 : -1);
    }
    EXPECT_TRUE(isPlaced(small(), lps));

    image->sform_code = 2;
    image->sto_xyz = {{{1, 0, 0.5, 10}, {0, 2, 0, 20}, {0, 0, 3, 30}, {0, 0, 0, 1}}};
    EXPECT_TRUE(isPlaced(small(), {-1, 0, 0, 0, -2, 0, -0.5, 0, 3, -10, -20, 30}));
    image->xyz_units = NIFTI_UNITS_METER;
    EXPECT_DOUBLE_EQ(small().spacing().y, 2000);
    image->xyz_units = NIFTI_UNITS_MICRON;
    EXPECT_DOUBLE_EQ(small().spacing().y, 0.002);
}

TEST_F(Nifti, SlopeTimeColourAndLongIntegers) {
    image->scl_slope = 2, image->scl_inter = -10;
    EXPECT_EQ(small().range(), glm::dvec2(-8, 6));
    describe({4, 2, 1, 1, 4}, DT_UINT8);
    const std::string packed = gzipped(header() + eight);
    EXPECT_THAT(values(write("v.nii.gz", packed)), ElementsAre(1, 2));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("first of 4 time points")));
    expectCutsRefused("v.nii.gz", packed);
    expectCutsRefused("v.nii", header() + eight);
    options.time = 2;
    EXPECT_THAT(values(write("v.nii.gz", packed)), ElementsAre(5, 6));
    options.time = {};
    describe({2, 2, 1}, DT_RGBA32);
    EXPECT_THAT(valuesOf(small()), ElementsAre(3, 7));
    describe({1, 2}, DT_INT64);
    EXPECT_THAT(values(write("v.nii", header() + bytesOf<std::int64_t>({-5, 1LL << 40}))),
                ElementsAre(-5, 0x1p40));
    describe({3, 1, 1, 1}, DT_COMPLEX64);
    EXPECT_THAT(refusal(write("v.nii", header() + eight)), HasSubstr("datatype 32"));
}

class MetaImage : public ReaderTest {
protected:
    Path file(const std::string& fields, const std::string& data = "LOCAL\n" + eight) {
        return write("v.mha",
                     "ObjectType = Image\nNDims = 3\nDimSize = 2 2 2\nElementType = MET_UCHAR\n" +
                         fields + "ElementDataFile = " + data);
    }
};

TEST_F(MetaImage, RandomVolumesComeBackInEachEncoding) {
    constexpr std::array types{"UCHAR", "CHAR", "USHORT", "SHORT",
                               "UINT",  "INT",  "FLOAT",  "DOUBLE"};
    for (unsigned seed = 0; seed < 48; ++seed) {
        const RandomVolume source(seed);
        const bool big = seed / 8 % 2 == 1;
        const std::string raw = source.bytes(big ? std::endian::big : std::endian::little);
        const std::array data{raw, zlibPacked(raw), source.text()};
        const std::array encodings{"", "CompressedData = True\nCompressedDataSize = 3\n",
                                   "BinaryData = False\n"};
        EXPECT_EQ(
            values(file(
                std::format(
                    "DimSize = {} {} {}\nElementType = MET_{}\nBinaryDataByteOrderMSB = {}\n{}",
                    source.size.x, source.size.y, source.size.z, types.at(seed % 8),
                    big ? "True" : "False", encodings.at(seed / 16)),
                "LOCAL\n" + data.at(seed / 16))),
            source.values)
            << seed;
    }
}

// The expected numbers are those that SimpleITK 2.5 gives for the same headers.
TEST_F(MetaImage, IsPlacedWhereItkPlacesIt) {
    EXPECT_TRUE(isPlaced(volume(file("TransformMatrix = 0 0.6 0.8 1 0 0 0 0.8 -0.6\nOffset = 10 20 "
                                     "30\nElementSpacing = 2 3 0.5\n")),
                         {0, 1.2, 1.6, 3, 0, 0, 0, 0.4, -0.3, 10, 20, 30}));
    EXPECT_TRUE(isPlaced(
        volume(file(
            "Orientation = 0 0.6 0.8 1 0 0 0 0.8 -0.6\nPosition = 1 2 3\nElementSize = 2 3 4\n")),
        {0, 1.2, 1.6, 3, 0, 0, 0, 3.2, -2.4, 1, 2, 3}));
    EXPECT_TRUE(isPlaced(volume(file("AnatomicalOrientation = LPI\nOrigin = 1 2 3\nElementSize = 9 "
                                     "9 9\nElementSpacing = 2 3 4\n")),
                         {2, 0, 0, 0, 3, 0, 0, 0, 4, 1, 2, 3}));
}

TEST_F(MetaImage, DetachedDataListsAndHeaderSizes) {
    write("all data.raw", "xy" + eight);
    write("all.zraw", "xy" + zlibPacked(eight));
    write("s01.raw", eight.substr(0, 4));
    write("s02.raw", eight.substr(4));
    for (const auto& [fields, data] : {std::pair("HeaderSize = 2\n", "all data.raw\n"),
                                       {"HeaderSize = -1\n", "C:\\scans\\ALL DATA.raw"},
                                       {"HeaderSize = 2\nCompressedData = True\n", "all.zraw\n"},
                                       {"", "s%02d.raw 1 2 1\n"},
                                       {"", "LIST 2D\ns01.raw\n\ns02.raw\n"}}) {
        const std::string text = folder.read(file(fields, data));
        EXPECT_EQ(values(write("V.MHD", "\xEF\xBB\xBF" + replaced(text, "\n", " \r\n"))),
                  oneToEight)
            << data;
    }
}

TEST_F(MetaImage, ColourTimeAndFaults) {
    EXPECT_EQ(volume(file("DimSize = 2 1 1\nElementNumberOfChannels = 3\n"))->type,
              VoxelType::Rgb8);
    EXPECT_THAT(values(file("NDims = 4\nDimSize = 2 2 1 2\n")), ElementsAre(1, 2, 3, 4));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("first of 2 time points")));
    EXPECT_THAT(refusal(file("ElementSpacing = 0,5 1 1\n")), HasSubstr("line 5: ElementSpacing"));
    expectCutsRefused("cut.mha", folder.read(file("")));
    expectCutsRefused("cut.mha",
                      folder.read(file("CompressedData = True\n", "LOCAL\n" + zlibPacked(eight))));
}

TEST_F(MetaImage, AHeaderCannotShowJustAnyFileOutsideItsFolder) {
    write("exact.raw", eight);
    write("diary.txt", "more than eight private bytes");
    EXPECT_EQ(values(write("in/v.mhd", folder.read(file("", "../exact.raw\n")))), oneToEight);
    EXPECT_THAT(refusal(write("in/v.mhd", folder.read(file("", "../diary.txt\n")))),
                HasSubstr("outside its folder"));
}

} // namespace
} // namespace lamina::test
