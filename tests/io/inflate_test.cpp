#include "io/reader_test.hpp"

#include "io/parallel_inflate.hpp"

namespace lamina::test {
namespace {

using Inflate = ReaderTest;

/// In noise a guess soon becomes right. A mark that is copied all along keeps it wrong.
std::string noisyBytes(unsigned seed, std::size_t length, bool marked) {
    std::mt19937 random(seed);
    std::string bytes(length, '\0');
    for (char& byte : bytes) {
        byte = static_cast<char>(random() % 100);
    }
    for (std::size_t at = 0; marked && at + 1000 < length; at += 1000) {
        bytes.replace(at, 20, "the same every time.");
    }
    return bytes;
}

std::optional<std::string> inflated(std::string_view packed, std::size_t length,
                                    std::size_t pieces) {
    std::string result(length, '\0');
    return io::inflateInParallel(std::as_bytes(std::span(packed)),
                                 std::as_writable_bytes(std::span(result)), pieces)
               ? std::optional(result)
               : std::nullopt;
}

TEST_F(Inflate, PiecesGiveZlibsInputBackWhetherOrNotTheGuessesHold) {
    for (unsigned seed = 0; seed < 8; ++seed) {
        // The last piece may unpack to more than its guess has room for.
        const std::string bytes = noisyBytes(seed, 1'500'000 + (seed * 7919), seed % 2 == 1) +
                                  std::string(seed == 6 ? 9'000'000 : 0, 'x');
        for (const std::string& packed : {gzipped(bytes, seed == 7 ? 0 : 1), zlibPacked(bytes)}) {
            EXPECT_TRUE(inflated(packed, bytes.size(), 2 + (seed / 2)) == bytes) << seed;
        }
    }
}

TEST_F(Inflate, PiecesDeclineWhatIsCutChangedOrOfAnotherSize) {
    const std::string bytes = noisyBytes(1, 1'000'000, false);
    std::mt19937 random(1);
    for (const std::string& packed : {gzipped(bytes), zlibPacked(bytes)}) {
        EXPECT_FALSE(inflated(packed, bytes.size() - 1, 3));
        EXPECT_FALSE(inflated(packed, bytes.size() + 1, 3));
        EXPECT_FALSE(inflated(packed.substr(0, packed.size() - 1), bytes.size(), 3));
        for (int i = 0; i < 20; ++i) {
            const std::size_t at = 10 + (random() % (packed.size() - 20));
            EXPECT_FALSE(inflated(packed.substr(0, at), bytes.size(), 3)) << at;
            EXPECT_FALSE(inflated(std::string(packed).replace(at, 4, "junk"), bytes.size(), 3))
                << at;
        }
    }
}

TEST_F(Inflate, AVolumeOfManyMegabytesComesBackFromOneMemberOrTwo) {
    const std::string voxels = noisyBytes(1, 6'000'000, false);
    const std::string header = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 200 200 150\n"
                               "encoding: gzip\nbyteskip: 4\n\n";
    const std::string one = gzipped("skip" + voxels);
    for (const std::string& packed : {one, gzipped("skip") + gzipped(voxels)}) {
        const Volume found = volume(write("v.nrrd", header + packed));
        EXPECT_TRUE(std::ranges::equal(found->voxels, std::as_bytes(std::span(voxels))));
    }
    EXPECT_THAT(refusal(write("v.nrrd", header + one.substr(0, one.size() - 999))),
                HasSubstr("cut short"));
}

} // namespace
} // namespace lamina::test
