#include "prepare/mip_chain.hpp"

#include "scene/mip.hpp"

namespace lamina::prepare {

MipChain::MipChain(const Image& image, int level) {
    Image::Level finest = image.decode(level);
    base = finest.level;
    opaque = image.opaque();
    levels.push_back(std::move(finest.picture));
    while (levels.back().size != glm::ivec2(1)) {
        levels.push_back(halve(levels.back()));
    }
}

} // namespace lamina::prepare
