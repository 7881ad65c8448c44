#include "io/reader_test.hpp"

#include "io/deflate/parallel_inflate.hpp"

#define ZLIB_CONST
#include <zlib.h>

namespace lamina::test {
namespace {

class Inflate : public ReaderTest {
protected:
    unsigned below(std::size_t end) { return static_cast<unsigned>(random() % end); }

    /// Stretches of noise of any breadth, with rare values, and of repeats of any period.
    std::string mixedBytes(std::size_t length) {
        std::string bytes;
        while (bytes.size() < length) {
            const unsigned breadth = 1 + below(256);
            const unsigned period = bytes.empty() ? 0 : below(2) * (1 + below(1 << below(16)));
            for (unsigned left = below(1 + (length / 8)) + 1; left > 0; --left) {
                const bool repeats = period > 0 && period <= bytes.size() && below(300) > 0;
                bytes += repeats ? bytes[bytes.size() - period]
                                 : static_cast<char>(below(below(500) == 0 ? 256 : breadth));
            }
        }
        return bytes.substr(0, length);
    }

    /// Bare deflate data from zlib, which changes its settings and flushes at random places.
    std::string packedAtRandom(std::string_view bytes) {
        z_stream stream{};
        deflateInit2(&stream, 6, Z_DEFLATED, -15, static_cast<int>(1 + below(9)), 0);
        std::string packed((2 * bytes.size()) + 1000, '\0');
        stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
        stream.next_out = reinterpret_cast<Bytef*>(packed.data());
        stream.avail_out = static_cast<uInt>(packed.size());
        for (unsigned parts = 1 + below(6); parts > 0; --parts) {
            deflateParams(&stream, static_cast<int>(below(10)),
                          static_cast<int>(below(Z_FIXED + 1)));
            stream.avail_in = static_cast<uInt>((bytes.size() - stream.total_in) / parts);
            deflate(&stream, parts == 1 ? Z_FINISH : static_cast<int>(below(Z_FULL_FLUSH + 1)));
        }
        packed.resize(stream.total_out);
        deflateEnd(&stream);
        return packed;
    }

    /// The output as it was shown, followed by the rest of `packed`.
    std::optional<std::string> inflated(std::string_view packed, std::size_t length) {
        std::vector<std::byte> target(length);
        std::string shown;
        const auto rest = io::deflate::inflateInParallel(
            std::as_bytes(std::span(packed)), target, 50 + below(1 + (packed.size() / 3)),
            [&](std::span<const std::byte> run) {
                shown.append(reinterpret_cast<const char*>(run.data()), run.size());
            });
        return rest ? std::optional(shown.append(packed.substr(packed.size() - rest->size())))
                    : std::nullopt;
    }

    std::mt19937 random{3};
};

TEST_F(Inflate, PiecesGiveZlibsInputBackFromEveryKindOfBlock) {
    for (int round = 0; round < 150; ++round) {
        const std::string bytes = mixedBytes(below(2 << below(18)));
        const std::string packed = packedAtRandom(bytes);
        write("a.deflate", packed);
        const std::string rest(below(3), 'r');
        ASSERT_TRUE(inflated(packed + rest, bytes.size()) == bytes + rest) << round;
    }
}

TEST_F(Inflate, BlocksInsideStoredDataAreNotTakenForTheStreamsOwn) {
    const std::string inner = gzipped(mixedBytes(400'000), 6);
    const std::string packed = gzipped(inner, 0).substr(10);
    EXPECT_TRUE(inflated(packed, inner.size()) == inner + packed.substr(packed.size() - 8));
}

TEST_F(Inflate, PiecesDeclineWhatIsCutOrOfAnotherSize) {
    for (int round = 0; round < 30; ++round) {
        const std::string bytes = mixedBytes(20'000);
        const std::string packed = packedAtRandom(bytes);
        EXPECT_FALSE(inflated(packed, bytes.size() - 1));
        EXPECT_FALSE(inflated(packed, bytes.size() + 1));
        EXPECT_FALSE(inflated(packed.substr(0, packed.size() - 1), bytes.size()));
        EXPECT_FALSE(inflated(packed.substr(0, below(packed.size())), bytes.size()));
    }
}

TEST_F(Inflate, AVolumeOfMegabytesComesBackFromOneMemberOrTwoAndIsChecked) {
    const std::string voxels = mixedBytes(2'000'000);
    const std::string header = "NRRD0004\ntype: uchar\ndimension: 3\nsizes: 200 200 50\n"
                               "encoding: gzip\nbyteskip: 4\n\n";
    const std::string one = gzipped("skip" + voxels);
    ASSERT_GT(one.size(), 600'000);
    for (const std::string& packed :
         {one, zlibPacked("skip" + voxels), gzipped("skip") + gzipped(voxels)}) {
        const Volume found = volume(write("v.nrrd", header + packed));
        EXPECT_TRUE(std::ranges::equal(found->voxels, std::as_bytes(std::span(voxels))));
        for (const std::size_t at : {packed.size() / 2, packed.size() - 6, packed.size() - 1}) {
            std::string changed = packed;
            changed[at] ^= 1;
            EXPECT_THAT(refusal(write("v.nrrd", header + changed)), HasSubstr("compressed data"));
        }
    }
    EXPECT_THAT(refusal(write("v.nrrd", header + one.substr(0, one.size() - 999))),
                HasSubstr("cut short"));
}

} // namespace
} // namespace lamina::test
