#include "scene/mip.hpp"

#include "base/memory.hpp"

#include <glm/common.hpp>

#include <algorithm>
#include <bit>
#include <cstdint>

namespace lamina {
namespace {

void halveEven(const Picture& source, std::span<Rgba> target, glm::ivec2 size) {
    // Two channels at a time in one integer, which compilers vectorise well.
    constexpr std::uint32_t alternate = 0x00FF00FF;
    const auto width = static_cast<std::size_t>(size.x);
    const auto height = static_cast<std::size_t>(size.y);
    for (std::size_t y = 0; y < height; ++y) {
        const Rgba* upper = &source.pixels[4 * y * width];
        const Rgba* lower = upper + (2 * width);
        Rgba* row = &target[y * width];
        for (std::size_t x = 0; x < width; ++x) {
            std::uint32_t even = 0x00020002;
            std::uint32_t odd = 0x00020002;
            for (const Rgba* texel : {upper, upper + 1, lower, lower + 1}) {
                const auto bits = loadUnaligned<std::uint32_t>(texel + (2 * x));
                even += bits & alternate;
                odd += (bits >> 8) & alternate;
            }
            const std::uint32_t mean = ((even >> 2) & alternate) | (((odd >> 2) & alternate) << 8);
            std::memcpy(static_cast<void*>(row + x), &mean, sizeof mean);
        }
    }
}

/// How much source pixels 2i, 2i+1 and 2i+2 add to pixel i of a halved line.
glm::vec3 overlaps(int i, int sourceLength) {
    if (sourceLength % 2 == 0) {
        return {0.5F, 0.5F, 0};
    }
    const int half = sourceLength / 2;
    return glm::vec3(half - i, half, i + 1) / static_cast<float>(sourceLength);
}

void halveAny(const Picture& source, std::span<Rgba> target, glm::ivec2 size) {
    const glm::ivec2 last = source.size - 1;
    std::vector<glm::vec4> line(static_cast<std::size_t>(source.size.x) + 2, glm::vec4(0));
    auto out = target.begin();
    for (int y = 0; y < size.y; ++y) {
        const glm::vec3 down = overlaps(y, source.size.y);
        for (int x = 0; x <= last.x + 2; ++x) {
            const auto texel = [&](int dy) {
                return glm::vec4(source.at(std::min(x, last.x), std::min((2 * y) + dy, last.y)));
            };
            line[x] = down.x * texel(0) + down.y * texel(1) + down.z * texel(2);
        }
        for (int x = 0; x < size.x; ++x) {
            const glm::vec3 across = overlaps(x, source.size.x);
            const glm::vec4* in = &line[2 * static_cast<std::size_t>(x)];
            *out++ = Rgba(across.x * in[0] + across.y * in[1] + across.z * in[2] + 0.5F);
        }
    }
}

} // namespace

glm::ivec2 mipSize(glm::ivec2 size, int level) {
    return glm::max(size >> std::min(level, 30), 1);
}

int lastMipLevel(glm::ivec2 size) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(std::max(size.x, size.y)))) - 1;
}

Picture halve(const Picture& picture) {
    const glm::ivec2 size = mipSize(picture.size, 1);
    const Buffer<Rgba> pixels(static_cast<std::size_t>(size.x) * static_cast<std::size_t>(size.y));
    (picture.size == 2 * size ? halveEven : halveAny)(picture, pixels, size);
    return {size, pixels.share()};
}

} // namespace lamina
