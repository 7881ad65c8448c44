#include "io/image/bitmaps.hpp"

#include <lamina/error.hpp>

#include <stb/stb_image.h>

#include <format>

namespace lamina::io {
namespace {

/// stb takes the bytes past a file's end for zeros. This source notices when it asks for them.
struct Source {
    std::string_view rest;
    bool cutShort = false;

    static int read(void* self, char* target, int wanted) {
        // stb fills its own buffer with this many bytes, whether it needs them all or not.
        constexpr int readAhead = 128;
        Source& source = *static_cast<Source*>(self);
        const auto count =
            static_cast<int>(source.rest.copy(target, static_cast<std::size_t>(wanted)));
        source.rest.remove_prefix(static_cast<std::size_t>(count));
        source.cutShort |= count < wanted && (count == 0 || wanted != readAhead);
        return count;
    }
    static void skip(void* self, int count) {
        std::string_view& rest = static_cast<Source*>(self)->rest;
        rest.remove_prefix(std::min(rest.size(), static_cast<std::size_t>(count)));
    }
    static int atEnd(void* self) { return static_cast<Source*>(self)->rest.empty() ? 1 : 0; }
};

constexpr stbi_io_callbacks callbacks{Source::read, Source::skip, Source::atEnd};

void check(bool succeeded, const Source& source) {
    if (!succeeded || source.cutShort) {
        const char* cause = source.cutShort ? "the file is cut short" : stbi_failure_reason();
        throw Error(std::format("bad image data: {}", cause != nullptr ? cause : "corrupt"));
    }
}

Picture decodeBitmap(const Bytes& bytes, glm::ivec2 promised) {
    Source source{asText(bytes)};
    glm::ivec2 size(0);
    const std::shared_ptr<stbi_uc> pixels(
        stbi_load_from_callbacks(&callbacks, &source, &size.x, &size.y, nullptr, 4),
        stbi_image_free);
    check(pixels && size == promised, source);
    const std::size_t count = static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y);
    return {size, {{reinterpret_cast<const Rgba*>(pixels.get()), count}, pixels}};
}

} // namespace

bool isTga(std::string_view start) {
    const auto isOneOf = [&](std::size_t offset, std::string_view values) {
        return values.contains(start[offset]);
    };
    return start.size() > 18 && (start[1] == 0 || start[1] == 1) &&
           isOneOf(2, "\1\2\3\x09\x0A\x0B") && isOneOf(16, "\x08\x0F\x10\x18\x20");
}

ImageHeader readBitmap(const Bytes& bytes) {
    const std::string_view start = asText(bytes).substr(0, 4096);
    glm::ivec2 size(0);
    if (stbi_info_from_memory(reinterpret_cast<const stbi_uc*>(start.data()),
                              static_cast<int>(start.size()), &size.x, &size.y, nullptr) == 0) {
        throw Error("bad image data: its header is corrupt, cut short or of a rare kind");
    }
    // A BMP that is stored from the top has a negative height.
    size.y = std::abs(std::max(size.y, -INT32_MAX));
    const double mostPixelsPerByte = start.starts_with("GIF") ? 4096 : 64;
    checkImageSize(size, mostPixelsPerByte * static_cast<double>(bytes.size()));
    return {size, [=](int) { return decodeBitmap(bytes, size); }};
}

} // namespace lamina::io
