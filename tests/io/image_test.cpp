#include "io/tiff_file.hpp"

#include <lamina/error.hpp>

#include <png.h>
#include <stb/stb_image_write.h>
#include <turbojpeg.h>
#include <webp/encode.h>

#include <sys/stat.h>

namespace lamina::test {
namespace {

using testing::ThrowsMessage;

constexpr glm::ivec2 size(48, 32);

/// Smooth, and unlike itself when turned or mirrored.
std::vector<Rgba> gradient(bool grey = false) {
    std::vector<Rgba> pixels;
    for (int y = 0; y < size.y; ++y) {
        for (int x = 0; x < size.x; ++x) {
            pixels.emplace_back(grey ? glm::ivec3((2 * x) + (4 * y)) : glm::ivec3(4 * x, 6 * y, 90),
                                255);
        }
    }
    return pixels;
}

std::string jpegFile(const std::vector<Rgba>& pixels, int format, int subsampling, int flags = 0) {
    const std::unique_ptr<void, int (*)(tjhandle)> handle(tjInitCompress(), tjDestroy);
    unsigned long length = tjBufSize(size.x, size.y, TJSAMP_444);
    std::string file(length, '\0');
    auto* out = reinterpret_cast<unsigned char*>(file.data());
    tjCompress2(handle.get(), &pixels[0].r, size.x, 0, size.y, format, &out, &length, subsampling,
                98, flags | TJFLAG_NOREALLOC);
    return file.substr(0, length);
}

class Images : public ReaderTest {
protected:
    /// The largest difference in any channel. Every file is named .jpg, which must not matter.
    int difference(const std::string& file, const std::vector<Rgba>& expected) {
        const Picture picture = loadImage(write("image.jpg", file)).decode(0).picture;
        EXPECT_EQ(picture.size, size);
        int largest = 0;
        for (std::size_t i = 0; i < picture.pixels.size(); ++i) {
            const glm::ivec4 apart =
                abs(glm::ivec4(picture.pixels[i]) - glm::ivec4(expected.at(i)));
            largest = std::max({largest, apart.r, apart.g, apart.b, apart.a});
        }
        return largest;
    }
    void expectCutsRefused(const std::string& file, std::size_t slack) {
        for (std::size_t length = 0; length + slack < file.size(); length += 1 + (length / 16)) {
            const Path path = write("cut", file.substr(0, length));
            ASSERT_THAT([&] { loadImage(path); }, ThrowsMessage<Error>(HasSubstr("cut: ")))
                << length << " of " << file.size() << " bytes of " << printable(file.substr(0, 4));
        }
    }
};

TEST_F(Images, EachKindOfJpegMatchesItsPlainTwin) {
    const std::string plain = jpegFile(gradient(), TJPF_RGBA, TJSAMP_444);
    EXPECT_LE(difference(plain, gradient()), 4);
    EXPECT_LE(
        difference(jpegFile(gradient(), TJPF_RGBA, TJSAMP_420, TJFLAG_PROGRESSIVE), gradient()), 8);
    EXPECT_LE(difference(jpegFile(gradient(true), TJPF_RGBA, TJSAMP_GRAY), gradient(true)), 4);
    EXPECT_LE(difference(jpegFile(gradient(), TJPF_CMYK, TJSAMP_444), gradient()), 4);
    const std::string turnedByExif("\xFF\xE1\0\x22"
                                   "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\6\0\0\0\0\0\0",
                                   36);
    EXPECT_LE(difference(std::string(plain).insert(2, turnedByExif), gradient()), 4);
    expectCutsRefused(plain, 2);
}

TEST_F(Images, AJpegIsDecodedAtTheScaleAskedFor) {
    const Path path = write("a.jpg", jpegFile(gradient(), TJPF_RGBA, TJSAMP_444));
    const Image::Level coarse = loadImage(path, {.expectedPixels = 1}).decode(2);
    EXPECT_EQ(coarse.picture.size, size / 4);
    EXPECT_NEAR(coarse.picture.at(5, 3).r, 4 * 21.5, 3);
}

TEST_F(Images, ADeferredJpegIsOnlyDecodedWhenItsPixelsAreWanted) {
    const std::string whole = jpegFile(gradient(), TJPF_RGBA, TJSAMP_444);
    const Path path = write("cut.jpg", whole.substr(0, whole.size() - 100));
    EXPECT_THROW(loadImage(path), Error);
    const Image image = loadImage(path, {.deferTextures = true});
    EXPECT_TRUE(image.opaque());
    EXPECT_THROW(image.decode(0), Error);
}

TEST_F(Images, EachKindOfPngMatchesItsPlainTwin) {
    std::vector<Rgba> clear = gradient();
    clear[7].a = 100;
    EXPECT_EQ(difference(pngFile(size, PNG_FORMAT_RGBA, clear.data()), clear), 0);
    std::vector<std::uint8_t> grey;
    std::vector<std::uint16_t> deep;
    std::vector<Rgba> palette(256);
    for (const Rgba& pixel : gradient(true)) {
        grey.push_back(pixel.r);
        deep.push_back(pixel.r * 257);
        palette[pixel.r] = pixel;
    }
    EXPECT_EQ(difference(pngFile(size, PNG_FORMAT_GRAY, grey.data()), gradient(true)), 0);
    EXPECT_EQ(difference(pngFile(size, PNG_FORMAT_LINEAR_Y, deep.data()), gradient(true)), 0);
    EXPECT_EQ(
        difference(pngFile(size, PNG_FORMAT_RGBA_COLORMAP, grey.data(), palette), gradient(true)),
        0);
    expectCutsRefused(pngFile(size, PNG_FORMAT_RGBA, clear.data()), 20);
}

TEST_F(Images, RandomPngsComeBackThroughEachRowFilter) {
    std::mt19937 random(1);
    for (const int filter :
         {PNG_FILTER_NONE, PNG_FILTER_SUB, PNG_FILTER_UP, PNG_FILTER_AVG, PNG_FILTER_PAETH}) {
        for (const int kind : {PNG_COLOR_TYPE_GRAY, PNG_COLOR_TYPE_RGB, PNG_COLOR_TYPE_RGBA}) {
            // One size needs several blocks of rows.
            const png_uint_32 side =
                filter == PNG_FILTER_PAETH && kind == PNG_COLOR_TYPE_RGB ? 320 : 9;
            std::vector<Rgba> pixels(std::size_t{side} * side);
            std::ranges::generate(
                pixels, [&] { return std::bit_cast<Rgba>(static_cast<std::uint32_t>(random())); });
            std::vector<std::uint8_t> stored;
            std::vector<double> grey;
            for (Rgba& pixel : pixels) {
                stored.insert(stored.end(), &pixel.r,
                              &pixel.r + (kind == PNG_COLOR_TYPE_GRAY
                                              ? 2
                                              : 3 + (kind / PNG_COLOR_MASK_ALPHA)));
                pixel.a = kind == PNG_COLOR_TYPE_RGB ? 255 : pixel.a;
                grey.push_back((256 * pixel.r) + pixel.g);
            }
            std::string file;
            png_structp png =
                png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
            png_infop info = png_create_info_struct(png);
            png_set_write_fn(
                png, &file,
                [](png_structp self, png_bytep data, std::size_t count) {
                    static_cast<std::string*>(png_get_io_ptr(self))->append(data, data + count);
                },
                [](png_structp) {});
            png_set_filter(png, 0, filter);
            png_set_IHDR(png, info, side, side, kind == PNG_COLOR_TYPE_GRAY ? 16 : 8, kind, 0, 0,
                         0);
            png_write_info(png, info);
            for (std::size_t y = 0; y < side; ++y) {
                png_write_row(png, &stored[y * stored.size() / side]);
            }
            png_write_end(png, nullptr);
            png_destroy_write_struct(&png, &info);
            write("a.png", file);
            EXPECT_TRUE(kind == PNG_COLOR_TYPE_GRAY
                            ? values("a.png") == grey
                            : std::ranges::equal(
                                  loadImage(folder / "a.png").decode(0).picture.pixels, pixels))
                << filter << ' ' << kind;
        }
    }
}

TEST_F(Images, TiffWebpBmpAndTgaMatchTheirPlainTwin) {
    std::vector<Rgba> pixels = gradient();
    pixels[7].a = 100;
    std::uint8_t* packed = nullptr;
    const std::size_t length =
        WebPEncodeLosslessRGBA(&pixels[0].r, size.x, size.y, 4 * size.x, &packed);
    const std::string webp(packed, packed + length);
    WebPFree(packed);
    const auto append = [](void* file, void* data, int count) {
        static_cast<std::string*>(file)->append(static_cast<const char*>(data), count);
    };
    std::string bmp;
    std::string tga;
    stbi_write_bmp_to_func(append, &bmp, size.x, size.y, 4, pixels.data());
    stbi_write_tga_to_func(append, &tga, size.x, size.y, 4, pixels.data());
    const TiffFile tiff{
        .size = {size, 1}, .values = bytesOf(pixels), .samples = 4, .compression = COMPRESSION_LZW};
    for (const std::string& file : {webp, bmp, tga, tiff.bytes()}) {
        EXPECT_EQ(difference(file, pixels), 0) << printable(file.substr(0, 4));
        expectCutsRefused(file, 40);
    }
}

TEST_F(Images, AGifIsReadAndFalseSizesAreRefused) {
    // A red pixel and a blue one.
    const std::string gif(
        "GIF89a\2\0\1\0\x80\0\0\xFF\0\0\0\0\xFF,\0\0\0\0\2\0\1\0\0\2\2\x44\x0A\0;", 35);
    EXPECT_THAT(loadImage(write("a.gif", gif)).decode(0).picture.pixels, ElementsAre(red, blue));
    expectCutsRefused(gif, 2);
    const Path huge = write("a.gif", std::string(gif).replace(6, 4, "\xFF\x3F\xFF\x3F"));
    EXPECT_THAT([&] { loadImage(huge); },
                ThrowsMessage<Error>(HasSubstr("too short for the 16383")));
}

TEST_F(Images, SavedPicturesAreReadByLibpngAndByLamina) {
    std::vector<Rgba> pixels = gradient();
    for (const int alpha : {255, 77}) {
        pixels[3].a = alpha;
        savePicture({size, pixels}, folder / "out.PNG");
        png_image image{};
        image.version = PNG_IMAGE_VERSION;
        ASSERT_TRUE(png_image_begin_read_from_file(&image, (folder / "out.PNG").c_str()));
        image.format = PNG_FORMAT_RGBA;
        std::vector<Rgba> found(pixels.size());
        ASSERT_TRUE(png_image_finish_read(&image, nullptr, found.data(), 0, nullptr));
        EXPECT_EQ(found, pixels);
    }
    savePicture({size, gradient()}, folder / "out.jpg");
    EXPECT_LE(difference(folder.read("out.jpg"), gradient()), 6);
    EXPECT_THROW(savePicture({size, pixels}, folder / "out.xyz"), Error);
}

using SaveFile = ReaderTest;

TEST_F(SaveFile, ReplacesThroughLinksKeepsTheModeAndLeavesNothingBehind) {
    const std::vector<std::span<const std::byte>> pieces(2, std::as_bytes(std::span("ab", 2)));
    permissions(write("old", "old"), std::filesystem::perms(0600));
    create_symlink("old", folder / "link");
    saveFile(pieces, folder / "link");
    EXPECT_EQ(folder.read("old"), "abab");
    EXPECT_EQ(status(folder / "old").permissions(), std::filesystem::perms(0600));

    ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
    EXPECT_THROW(saveFile(pieces, folder / "pipe"), Error);
    EXPECT_THROW(saveFile(pieces, folder / "no/such/folder"), Error);
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder.path()), {}), 3);
}

using SlicerVp = ReaderTest;

TEST_F(SlicerVp, IsReadAndItsFaultsAreNamed) {
    const std::string text = "1\n1\n0.9\n0.1\n0.2\n10\n4 -100 0 300 0.5\n4 0 1 255 1\n"
                             "8 -100 0 0 0 300 1 0.5 0.25\n";
    const TransferFunction function =
        loadTransferFunction(write("a.vp", "\xEF\xBB\xBF" + replaced(text, "\n", "\r\n")));
    EXPECT_DOUBLE_EQ(function.opacity(100), 0.25);
    EXPECT_EQ(function.color(300), glm::dvec3(1, 0.5, 0.25));
    EXPECT_EQ(function.shading.diffuse, 0.9);
    EXPECT_EQ(function.shading.ambient, 0.1);
    const Path cut = write("a.vp", text.substr(0, text.size() - 6));
    EXPECT_THAT([&] { loadTransferFunction(cut); },
                ThrowsMessage<Error>(HasSubstr("a.vp: line 9: the colour curve promises 8")));
}

} // namespace
} // namespace lamina::test
