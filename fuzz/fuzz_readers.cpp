// libFuzzer's entry points. `--target=ply` opens each input as a file with that extension.

#include "base/byte_order.hpp"
#include "io/deflate/parallel_inflate.hpp"
#include "io/dicom/jpeg2000/code_stream.hpp"
#include "io/dicom/jpeg2000/plain_picture.hpp"
#include "io/formats.hpp"
#include "io/surface/mtl.hpp"
#include "io/transfer/slicer_vp.hpp"

#include <isa-l/crc.h>
#include <zlib.h>

#include <cstdlib>

namespace {

using namespace lamina;

std::string& target() {
    static std::string name;
    return name;
}

/// The tests' images and materials lie in this folder, so references to them are followed.
std::filesystem::path inputPath() {
    return "corpus/side/input_4x3x2." + target();
}

/// Otherwise nearly every change to a PNG file would be refused before its pixels are read.
void mendChunkChecksums(std::span<std::byte> png) {
    constexpr std::size_t framing = 12;
    for (std::size_t at = 8; at + framing <= png.size();) {
        const std::size_t length = loadOrdered<std::uint32_t>(&png[at], true);
        if (at + framing + length > png.size()) {
            return;
        }
        const auto* named = reinterpret_cast<const unsigned char*>(&png[at + 4]);
        const std::uint32_t checksum = crc32_gzip_refl(0, named, 4 + length);
        std::ranges::reverse_copy(std::as_bytes(std::span(&checksum, 1)), &png[at + 8 + length]);
        at += framing + length;
    }
}

/// What the renderers rely on: a mesh and a volume can be walked to their ends.
void use(const Object& object) {
    const auto* medium = std::get_if<Medium>(&object.content);
    if (medium != nullptr && medium->volume->voxelCount() < 1 << 20) {
        medium->volume.range();
    }
    if (medium == nullptr && object.bounds().size().x < 0 && object.transform == glm::dmat4(1)) {
        std::abort();
    }
}

/// Whatever zlib makes of deflate data, the pieces must make the same of it.
void compareWithZlib(std::span<const std::byte> packed) {
    std::vector<std::byte> expected(1 << 16);
    z_stream stream{};
    inflateInit2(&stream, -15);
    // NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): zlib only reads it
    stream.next_in = reinterpret_cast<Bytef*>(const_cast<std::byte*>(packed.data()));
    stream.avail_in = static_cast<uInt>(packed.size());
    stream.next_out = reinterpret_cast<Bytef*>(expected.data());
    stream.avail_out = static_cast<uInt>(expected.size());
    const bool whole = inflate(&stream, Z_FINISH) == Z_STREAM_END;
    expected.resize(stream.total_out);
    inflateEnd(&stream);
    std::vector<std::byte> found(expected.size());
    const auto rest = io::deflate::inflateInParallel(packed, found, 200, [](auto) {});
    if (whole && (!rest || rest->size() != stream.avail_in || found != expected)) {
        std::abort();
    }
}

void open(const io::File& file) {
    const LoadControl control{.onWarning = [](const std::string& line) {
        if (printable(line) != line) {
            std::abort();
        }
    }};
    io::Reading reading({}, control);
    if (target() == "vp") {
        io::readSlicerVp(file.text());
    } else if (target() == "deflate") {
        compareWithZlib(file.bytes);
    } else if (target() == "j2k") {
        // In a DICOM file the size is known, and has been checked, beforehand.
        const auto stream = io::jpeg2000::readPlainStream(file.bytes);
        if (stream && stream->width * stream->height <= 1 << 15) {
            io::jpeg2000::decodePlain(file.bytes, stream->width, stream->height);
        }
    } else if (target() == "mtl") {
        for (const auto& entry : io::readMtl(file)) {
            io::resolveMtl(entry.second, reading);
        }
        io::checkMtlEnd(file, reading);
    } else {
        const std::vector<Object> objects = io::readObjects(file, reading);
        use(objects.at(0));
        use(objects.back());
    }
}

} // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
    for (const std::string_view argument :
         std::span(*arguments, static_cast<std::size_t>(*count))) {
        if (argument.starts_with("--target=")) {
            target() = argument.substr(argument.find('=') + 1);
        }
    }
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::byte* data, std::size_t size) {
    std::vector input(data, data + size);
    if (target() == "png") {
        mendChunkChecksums(input);
    }
    try {
        withThreads(1, [&] { open({inputPath(), std::move(input)}); });
    } catch (const Error&) { // NOLINT(bugprone-empty-catch)
        // A refusal is a right answer. Any other exception is a finding.
    }
    return 0;
}

// NOLINTEND(readability-identifier-naming)
