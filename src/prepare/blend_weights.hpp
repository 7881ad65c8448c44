#pragma once

#include <lamina/layer.hpp>

namespace lamina::prepare {

/// A blend factor as the arguments of `blendFactor` in shading/combine.glsl.
struct BlendWeights {
    BlendWeights(BlendFactor factor, const glm::vec4& blendColor);

    glm::vec4 offset{0};
    glm::vec2 colors{0};
    glm::vec3 alphas{0};
};

struct BlendEquation {
    BlendWeights source;
    BlendWeights destination;
};

} // namespace lamina::prepare
