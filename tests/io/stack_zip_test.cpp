#include "io/tiff_file.hpp"

#include <png.h>
#include <zip.h>

#include <format>

namespace lamina::test {
namespace {

class Stacks : public ReaderTest {
protected:
    /// Eight pages of one pixel.
    Path described(const std::string& description, double resolution = 4) {
        return write("v.tif", TiffFile{.size = {1, 1, 8},
                                       .values = eight,
                                       .description = description,
                                       .resolution = resolution}
                                  .bytes());
    }
    glm::dvec3 spacing(const std::string& description) {
        return volume(described(description)).spacing();
    }
};

TEST_F(Stacks, RandomVolumesComeBackFromEachKindOfTiff) {
    constexpr std::array compressions{COMPRESSION_NONE, COMPRESSION_LZW, COMPRESSION_ADOBE_DEFLATE,
                                      COMPRESSION_PACKBITS, COMPRESSION_ZSTD};
    for (unsigned seed = 0; seed < 40; ++seed) {
        const RandomVolume source(seed);
        const int integers = seed % 2 == 0 ? SAMPLEFORMAT_UINT : SAMPLEFORMAT_INT;
        const TiffFile file{source.size,
                            source.bytes(),
                            8 * static_cast<int>(voxelBytes(source.type)),
                            seed % 8 >= 6 ? SAMPLEFORMAT_IEEEFP : integers,
                            1,
                            compressions.at(seed % 5),
                            seed % 7 < 3,
                            std::array{"w", "wb", "w8"}.at(seed % 3)};
        const Volume found = volume(write("v.tif", file.bytes()));
        EXPECT_EQ(found->type, source.type);
        EXPECT_EQ(valuesOf(found), source.values) << seed;
        EXPECT_TRUE(isPlaced(found, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}));
    }
}

TEST_F(Stacks, ImageJAndOmeSpacingIsInMillimetres) {
    EXPECT_EQ(spacing("ImageJ=1.53t\nimages=8\nslices=8\nunit=\nspacing=2\n"),
              glm::dvec3(0.25, 0.25, 2));
    for (const std::string unit : {"micron", "um", "\\u00B5m", "\xB5m", "\xC2\xB5m"}) {
        EXPECT_EQ(spacing("ImageJ=1.53t\nimages=8\nunit=" + unit + "\n"),
                  glm::dvec3(0.25, 0.25, 1) * 1e-3)
            << unit;
    }
    EXPECT_EQ(spacing("ImageJ=1.53t\nimages=8\nunit=cm\nzunit=mm\nspacing=3\n"),
              glm::dvec3(2.5, 2.5, 3));
    EXPECT_EQ(
        spacing(
            R"(<OME><Pixels SizeZ="8" PhysicalSizeX="500" DimensionOrder="XYZCT" PhysicalSizeY='2' PhysicalSizeYUnit="mm" PhysicalSizeZ="1" PhysicalSizeZUnit="cm">)"),
        glm::dvec3(0.5, 2, 10));
}

TEST_F(Stacks, ChannelsAndTimePointsAreChosen) {
    const Path hyperstack = described("ImageJ=1.53t\nimages=8\nchannels=2\nslices=2\nframes=2\n");
    EXPECT_THAT(values(hyperstack), ElementsAre(1, 3));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("--series"), HasSubstr("--time")));
    options = {.series = 2, .time = 1};
    EXPECT_THAT(values(hyperstack), ElementsAre(6, 8));
    EXPECT_THAT(
        values(described(R"(<Pixels DimensionOrder="XYZTC" SizeZ="2" SizeT="2" SizeC="2">)")),
        ElementsAre(7, 8));
}

TEST_F(Stacks, ImageJsOneDirectoryStacksAreReadAndCutsAreRefused) {
    // libtiff puts the values first, so one page of three rows passes for three pages of one.
    const TiffFile file{.size = {2, 3, 1},
                        .values = bytesOf<std::uint16_t>({1, 2, 3, 4, 5, 600}),
                        .bits = 16,
                        .mode = "wb",
                        .description = "ImageJ=1.53t\nimages=3\n"};
    const auto rows = [](char count) { return std::string("\1\1\0\3\0\0\0\1\0", 9) + count; };
    const std::string stack = replaced(file.bytes(), rows(3), rows(1));
    EXPECT_THAT(values(write("v.tif", stack)), ElementsAre(1, 2, 3, 4, 5, 600));
    EXPECT_EQ(volume("v.tif")->size, glm::ivec3(2, 1, 3));
    EXPECT_THAT(refusal(write("v.tif", replaced(stack, "images=3\n", "images=99"))),
                HasSubstr("cut short"));
    expectCutsRefused("v.tif", TiffFile{.size = {2, 2, 2}, .values = eight}.bytes());
}

TEST_F(Stacks, PagesAreReadInTheirOrderWhetherOrNotTheirValuesLieInARow) {
    const auto stackWith = [&](const std::vector<std::uint32_t>& places) {
        std::string file = TiffFile{.size = {2, 1, 4},
                                    .values = std::string(8, '\0'),
                                    .description = "ImageJ=1.53t\nchannels=2\nslices=2\n"}
                               .bytes();
        const std::string stripOffset("\x11\1\4\0\1\0\0\0", 8);
        std::size_t at = 0;
        for (const std::uint32_t place : places) {
            at = file.find(stripOffset, at) + stripOffset.size();
            file.replace(at, 4,
                         bytesOf(std::vector{static_cast<std::uint32_t>(file.size()) + place}));
        }
        return write("v.tif", file + eight);
    };
    EXPECT_THAT(values(stackWith({0, 2, 4, 6})), ElementsAre(1, 2, 5, 6));
    EXPECT_THAT(values(stackWith({0, 2, 6, 4})), ElementsAre(1, 2, 7, 8));
    options.series = 2;
    EXPECT_THAT(values(stackWith({0, 2, 4, 6})), ElementsAre(3, 4, 7, 8));
}

TEST_F(Stacks, AFolderIsStackedInNaturalOrderWithoutItsStrays) {
    std::vector<double> expected;
    for (std::uint16_t i = 1; i <= 11; ++i) {
        const std::vector<std::uint16_t> rows{i, static_cast<std::uint16_t>(1000 * i)};
        expected.append_range(rows);
        write(std::format("png/s{}.PNG", i), pngFile({1, 2}, PNG_FORMAT_LINEAR_Y, rows.data()));
        write(std::format("tiff/s{}.tif", i), TiffFile{.size = {1, 2, 1},
                                                       .values = bytesOf(rows),
                                                       .bits = 16,
                                                       .description = "ImageJ=1\nunit=mm\n",
                                                       .resolution = 2}
                                                  .bytes());
    }
    write("png/preview.png", pngFile(red));
    write("png/._s1.PNG", "junk");
    write("png/notes.txt", "junk");
    EXPECT_EQ(values("png/"), expected);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("1 (s1.PNG and 10 more), 2 (preview.png)")));
    EXPECT_EQ(open("png/").at(0).name, "png");
    EXPECT_EQ(values("tiff"), expected);
    EXPECT_EQ(volume("tiff").spacing(), glm::dvec3(0.5, 0.5, 1));
    write("png/s4.PNG", folder.read("png/s4.PNG").substr(0, 60));
    EXPECT_THAT(refusal("png"), HasSubstr("s4.PNG: bad PNG data"));
}

TEST_F(Stacks, ColourSlicesKeepTheirColourUnlessAllAreGrey) {
    write("a.png", pngFile({9, 9, 9, 255}));
    write("b.png", pngFile({7, 7, 7, 255}));
    EXPECT_EQ(volume("")->type, VoxelType::UInt8);
    write("c.png", pngFile(green));
    EXPECT_EQ(volume("")->type, VoxelType::Rgb8);
    EXPECT_THAT(values(""), ElementsAre(9, 7, 255));
    EXPECT_EQ(volume("c.png")->size, glm::ivec3(1));
}

using Members = std::vector<std::pair<std::string, std::string>>;

std::string zipFile(const Members& members, int method = ZIP_CM_DEFLATE,
                    const char* password = nullptr) {
    const Folder folder;
    zip_t* zip = zip_open((folder / "a").c_str(), ZIP_CREATE, nullptr);
    for (const auto& [name, contents] : members) {
        const zip_int64_t index = zip_file_add(
            zip, name.c_str(), zip_source_buffer(zip, contents.data(), contents.size(), 0), 0);
        zip_set_file_compression(zip, index, method, 1);
        zip_file_set_encryption(zip, index, password != nullptr ? ZIP_EM_AES_128 : ZIP_EM_NONE,
                                password);
    }
    zip_close(zip);
    return folder.read("a");
}

class Zip : public ReaderTest {
protected:
    static Members scan(const std::string& texture) {
        return {{"scan/model.obj",
                 "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nf 1/1 2/1 3/1\n"},
                {"scan/m.mtl", "newmtl a\nmap_Kd " + texture + "\n"},
                {"__MACOSX/scan/._model.obj", std::string(500, 'x')},
                {"scan\\maps\\Skin.png", pngFile(blue)}};
    }
};

TEST_F(Zip, AScanOpensWithoutUnpacking) {
    for (const int method : {ZIP_CM_DEFLATE, ZIP_CM_STORE, ZIP_CM_BZIP2}) {
        EXPECT_EQ(faces(write("scan.zip", zipFile(scan("skin.png"), method))).at(0).texel, blue);
        EXPECT_THAT(warnings, IsEmpty());
    }
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 1);
    const std::string nested = zipFile(
        {{"source/scan.zip", zipFile(scan("D:\\top.png"))}, {"textures/top.png", pngFile(red)}});
    EXPECT_EQ(faces(write("scan.zip", nested)).at(0).texel, red);
    EXPECT_THAT(values(write("stack.zip", zipFile({{"s10.png", pngFile({1, 1, 1, 1})},
                                                   {"s9.png", pngFile({2, 2, 2, 1})}}))),
                ElementsAre(2, 1));
}

TEST_F(Zip, SeveralScansAreListedAndChosen) {
    Members members = scan("skin.png");
    members.emplace_back(
        "v.nhdr",
        "NRRD0004\ntype: uchar\ndimension: 1\nsizes: 2\nencoding: raw\ndata file: v.raw\n");
    members.emplace_back("v.raw", "\5\6");
    EXPECT_EQ(faces(write("both.zip", zipFile(members))).size(), 1U);
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("1 (scan/model.obj), 2 (v.nhdr)")));
    options.series = 2;
    EXPECT_THAT(values("both.zip"), ElementsAre(5, 6));
    options.series = 3;
    EXPECT_THAT(refusal("both.zip"), HasSubstr("there is no series 3"));
}

TEST_F(Zip, NothingOutsideTheArchiveIsRead) {
    const Path outside = write("private.png", pngFile(red));
    for (const std::string& reference : {outside.string(), std::string("../../private.png")}) {
        EXPECT_EQ(faces(write("scan.zip", zipFile(scan(reference)))).at(0).texel, Rgba(0));
        EXPECT_THAT(warnings, ElementsAre(HasSubstr("cannot find")));
    }
}

TEST_F(Zip, CutsPasswordsAndBombsAreRefused) {
    const std::string stored = zipFile(scan("skin.png"), ZIP_CM_STORE);
    expectCutsRefused("scan.zip", stored);
    EXPECT_THAT(refusal(write("scan.zip", replaced(stored, "v 1 0", "v 2 0"))),
                HasSubstr("checksum"));
    EXPECT_THAT(refusal(write("scan.zip", zipFile(scan(""), ZIP_CM_STORE, "word"))),
                HasSubstr("password"));
    EXPECT_THAT(refusal(write("scan.zip", zipFile({{"a.zip", zipFile({{"b.zip", stored}})}}))),
                HasSubstr("nested 2 deep"));
    const auto word = [](std::uint32_t bytes) { return bytesOf<std::uint32_t>({bytes}); };
    EXPECT_THAT(
        refusal(write("scan.zip", replaced(zipFile(scan("")), word(500), word(4'000'000'000)))),
        HasSubstr("more than the limit"));

    const std::string member = gzipped(std::string(1 << 24, ' '), 6);
    std::string bomb;
    for (int i = 0; i < 48; ++i) {
        bomb += member;
    }
    EXPECT_THAT(refusal(write("m.obj.gz", bomb)), HasSubstr("more than the limit"));
}

} // namespace
} // namespace lamina::test
