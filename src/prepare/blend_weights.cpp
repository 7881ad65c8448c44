#include "prepare/blend_weights.hpp"

namespace lamina::prepare {

BlendWeights::BlendWeights(BlendFactor factor, const glm::vec4& blendColor) {
    using enum BlendFactor;
    // Each factor but the last is followed by one minus itself.
    const int number = static_cast<int>(factor);
    switch (static_cast<BlendFactor>(number & ~1)) {
    case SrcColor: colors.x = 1; break;
    case DstColor: colors.y = 1; break;
    case SrcAlpha: alphas.x = 1; break;
    case DstAlpha: alphas.y = 1; break;
    case ConstantColor: offset = blendColor; break;
    case ConstantAlpha: offset = glm::vec4(blendColor.a); break;
    case SrcAlphaSaturate: alphas.z = 1; break;
    default: break;
    }
    if (number % 2 == 1) {
        offset = 1.0F - offset;
        colors = -colors;
        alphas = -alphas;
    }
}

} // namespace lamina::prepare
