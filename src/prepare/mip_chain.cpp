#include "prepare/mip_chain.hpp"

#include "scene/mip.hpp"

namespace lamina::prepare {
namespace {

/// Finding the charts takes long enough to look first whether there is any filler. An image that
/// was decoded small may have blurred its filler away, so a small mesh is then given the benefit of
/// the doubt.
bool worthMending(std::span<const ChartFaces> faces, const Image::Level& finest) {
    constexpr std::size_t manyClusters = 1000;
    std::size_t clusters = 0;
    for (const ChartFaces& some : faces) {
        clusters += some.clusters.size();
    }
    return clusters > 0 &&
           ((finest.level > 0 && clusters < manyClusters) || hasFlatTone(finest.picture));
}

} // namespace

MipChain::MipChain(const Image& image, int level, std::span<const ChartFaces> faces) {
    const Image::Level finest = image.decode(level);
    base = finest.level;
    opaque = image.opaque();
    Picture next = finest.picture;
    // The image itself is never changed.
    if (base == 0 && next.size != glm::ivec2(1)) {
        levels.push_back(next);
        next = halve(next);
    }
    std::optional<ChartMask> mask =
        worthMending(faces, finest) ? ChartMask::of(faces, next.size) : std::nullopt;
    while (next.size != glm::ivec2(1)) {
        levels.push_back(mask ? mask->mend(next) : next);
        next = mask ? mask->halve(levels.back()) : halve(next);
    }
    levels.push_back(next);
}

} // namespace lamina::prepare
