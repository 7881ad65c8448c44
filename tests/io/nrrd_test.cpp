#include "io/reader_test.hpp"

#include <format>

namespace lamina::test {
namespace {

class Nrrd : public ReaderTest {
protected:
    /// A header for bytes with these further fields.
    Path file(const std::string& sizes, const std::string& fields,
              const std::string& data = eight) {
        return write("v.nrrd",
                     std::format("NRRD0005\ntype: uchar\nencoding: raw\ndimension: {}\nsizes: "
                                 "{}\n{}\n{}",
                                 std::ranges::count(sizes, ' ') + 1, sizes, fields, data));
    }
};

TEST_F(Nrrd, RandomVolumesComeBackInEachEncoding) {
    constexpr std::array types{"uchar", "int8",       "unsigned short", "short",
                               "uint",  "signed int", "float",          "double"};
    for (unsigned seed = 0; seed < 48; ++seed) {
        const RandomVolume source(seed);
        const bool big = seed / 8 % 2 == 1;
        const std::string raw = source.bytes(big ? std::endian::big : std::endian::little);
        // Two gzip members, as parallel compressors write.
        const std::array data{raw, gzipped(raw.substr(0, 5)) + gzipped(raw.substr(5)),
                              source.text()};
        const Volume found = volume(write(
            "v.nrrd",
            std::format("NRRD0004\ntype: {}\ndimension: 3\nsizes: {} {} {}\nendian: {}\nencoding: "
                        "{}\n\n{}",
                        types.at(seed % 8), source.size.x, source.size.y, source.size.z,
                        big ? "big" : "little", std::array{"raw", "gzip", "text"}.at(seed / 16),
                        data.at(seed / 16))));
        EXPECT_EQ(found->size, source.size);
        EXPECT_EQ(found->type, source.type);
        EXPECT_EQ(valuesOf(found), source.values) << seed;
    }
}

// The expected numbers are those that SimpleITK 2.5 gives for the same headers.
TEST_F(Nrrd, IsPlacedWhereItkPlacesIt) {
    const std::string oblique =
        "space directions: (0,1.2,1.6) (3,0,0) (0,0.4,-0.3)\nspace origin: (10,20,30)\n";
    for (const auto& [fields, expected] :
         std::vector<std::pair<std::string, std::array<double, 12>>>{
             {"space: LPS\n" + oblique, {0, 1.2, 1.6, 3, 0, 0, 0, 0.4, -0.3, 10, 20, 30}},
             {"space: right-anterior-superior\n" + oblique,
              {0, -1.2, 1.6, -3, 0, 0, 0, -0.4, -0.3, -10, -20, 30}},
             {"space: LAS\n" + oblique, {0, -1.2, 1.6, 3, 0, 0, 0, -0.4, -0.3, 10, -20, 30}},
             {"space: scanner-xyz\n" + oblique, {0, 1.2, 1.6, 3, 0, 0, 0, 0.4, -0.3, 10, 20, 30}},
             {"space dimension: 3\n" + oblique, {0, 1.2, 1.6, 3, 0, 0, 0, 0.4, -0.3, 10, 20, 30}},
             {"spacings: 2 3 4\n", {2, 0, 0, 0, 3, 0, 0, 0, 4, 0, 0, 0}},
             {"spacings: 2 3 4\naxis mins: 1 1 1\n", {2, 0, 0, 0, 3, 0, 0, 0, 4, 2, 2.5, 3}}}) {
        EXPECT_TRUE(isPlaced(volume(file("2 2 2", fields)), expected)) << fields;
    }
}

TEST_F(Nrrd, ANoneAxisAnywhereIsTime) {
    const std::string space = "space: LPS\nspace directions: ";
    EXPECT_THAT(values(file("2 2 2 1", space + "none (1,0,0) (0,1,0) (0,0,1)\n")),
                ElementsAre(1, 3, 5, 7));
    EXPECT_THAT(warnings, ElementsAre(HasSubstr("first of 2 time points")));
    options.time = 1;
    EXPECT_THAT(values(file("2 2 2 1", space + "(1,0,0) none (0,1,0) (0,0,1)\n")),
                ElementsAre(3, 4, 7, 8));
    EXPECT_THAT(values(file("2 2 1 2", space + "(1,0,0) (0,1,0) (0,0,1) none\n")),
                ElementsAre(5, 6, 7, 8));
    options.time = 2;
    EXPECT_THAT(refusal("v.nrrd"), HasSubstr("no time point 2"));
}

TEST_F(Nrrd, ColourOneSliceAndValuesThatAreNotFinite) {
    const Volume color = volume(file("4 2 1 1", "kinds: RGBA-color domain domain domain\n"));
    EXPECT_EQ(color->type, VoxelType::Rgb8);
    EXPECT_THAT(valuesOf(color), ElementsAre(3, 7));
    EXPECT_EQ(volume(file("4 2", ""))->size, glm::ivec3(4, 2, 1));
    const Volume holes = volume(file("2 2 1", "type: float\nencoding: text\n", "nan 2 inf -1\n"));
    EXPECT_EQ(holes.range(), glm::dvec2(-1, 2));
    EXPECT_FALSE(holes.valueAt({0, 0, 0}));
}

TEST_F(Nrrd, DetachedDataListsAndSkips) {
    write("all.raw", "line\nxy" + eight);
    write("all.gz", gzipped("xy" + eight));
    write("s08.raw", eight.substr(0, 4));
    write("s10.raw", eight.substr(4));
    for (const char* fields :
         {"data file: all.raw\nline skip: 1\nbyte skip: 2\n", "datafile: ALL.raw\nbyteskip: -1\n",
          "data file: all.gz\nencoding: gzip\nbyte skip: 2\n", "data file: s%02d.raw 8 10 2\n",
          "data file: LIST\ns08.raw\ns10.raw\n"}) {
        EXPECT_EQ(values(file("2 2 2", fields, "")), oneToEight) << fields;
    }
    EXPECT_THAT(refusal(file("2 2 2", "data file: gone.raw\n", "")), HasSubstr("'gone.raw'"));
}

TEST_F(Nrrd, WindowsLineEndsAreRead) {
    const std::string header = "NRRD0004\n# caf\xE9\ntype: uchar \ndimension:\t3\nsizes: 2 2 2\n"
                               "encoding: raw\n\n";
    EXPECT_EQ(values(write("V.NRRD", replaced(header, "\n", "\r\n") + eight)), oneToEight);
}

TEST_F(Nrrd, BrokenFilesAreRefusedBeforeAnyLargeAllocation) {
    EXPECT_THAT(refusal(file("9999 9999 9999", "")), HasSubstr("cut short"));
    EXPECT_THAT(refusal(file("999 999 999", "encoding: gzip\n", gzipped(eight))),
                HasSubstr("cannot hold"));
    EXPECT_THAT(refusal(file("2 2 x", "")), HasSubstr("line 5: sizes"));
    EXPECT_THAT(refusal(file("2 2 2", "spacings: 1 0 1\n")), HasSubstr("spacing"));
    expectCutsRefused("cut.nrrd", folder.read(file("2 2 2", "")));
    expectCutsRefused("cut.nrrd", folder.read(file("2 2 2", "encoding: gz\n", gzipped(eight))));
}

TEST_F(Nrrd, AVolumeTooLargeForTheMachineSaysWhatItNeeds) {
    const Path path = file("20000 20000 20000", "encoding: gzip\n", gzipped(eight));
    resize_file(path, 8'000'000'000); // A hole, which takes no room on disk.
    EXPECT_THAT(refusal(path), HasSubstr("needs 8000.0 GB of memory"));
}

TEST_F(Nrrd, OptionsOverrideSpacingAndOrientation) {
    options.spacing = {2, 3, 4};
    options.orientation = "SRA";
    EXPECT_TRUE(isPlaced(volume(file("2 2 2", "")), {0, 0, 2, -3, 0, 0, 0, -4, 0, 0, 0, 0}));
}

using Raw = ReaderTest;

TEST_F(Raw, RandomVolumesComeBackByNameOrByOptions) {
    constexpr std::array types{"uint8",  "int8",  "uint16",  "int16",
                               "uint32", "int32", "float32", "float64"};
    for (unsigned seed = 0; seed < 8; ++seed) {
        const RandomVolume source(seed);
        options = {};
        const Volume named = volume(write(std::format("foot_{}x{}x{}_{}.raw", source.size.x,
                                                      source.size.y, source.size.z, types.at(seed)),
                                          source.bytes()));
        EXPECT_EQ(valuesOf(named), source.values);
        EXPECT_TRUE(isPlaced(named, {1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0}));
        options = {.rawSize = source.size,
                   .rawType = source.type,
                   .rawEndian = std::endian::big,
                   .rawOffset = 3};
        EXPECT_EQ(values(write("scan", "abc" + source.bytes(std::endian::big))), source.values);
    }
}

TEST_F(Raw, TheLengthSettlesTheTypeOrTheErrorNamesTheOptions) {
    EXPECT_EQ(values(write("head2x2x2", eight)), oneToEight);
    EXPECT_THAT(values(write("ct2x1x1.raw", bytesOf<std::int16_t>({-1024, 5}))),
                ElementsAre(-1024, 5));
    EXPECT_THAT(refusal(write("a2x1x1.raw", bytesOf<std::uint16_t>({40000, 5}))),
                HasSubstr("--raw-type int16 or --raw-type uint16"));
    EXPECT_THAT(refusal(write("scan.raw", std::string(16UL * 16 * 16, 'x'))),
                AllOf(HasSubstr("--raw-size"), HasSubstr("16,16,16 (8-bit)")));
    EXPECT_THAT(refusal(write("head3x3x3", eight)), HasSubstr("do not match its 8 bytes"));
}

} // namespace
} // namespace lamina::test
