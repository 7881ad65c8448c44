#pragma once

#include "render/engines.hpp"
#include "render/scenes.hpp"

namespace lamina::test {

class Volumes : public EngineTest {
protected:
    /// Checks the scene with each technique that the engine has.
    void withEachTechnique(Scene scene, const std::function<void(const Picture&)>& check) {
        for (int technique = 0; technique < (isGl() ? 3 : 1); ++technique) {
            SCOPED_TRACE("technique " + std::to_string(technique));
            scene.technique = static_cast<Technique>(technique);
            check(render(scene));
        }
    }
    void expectCenter(const Scene& scene, dvec4 color, double levels = 1.5) {
        withEachTechnique(scene, [&](const Picture& picture) {
            EXPECT_TRUE(near(centerOf(picture), color, levels));
        });
    }
};

inline double one(dvec3 /*unused*/) {
    return 1;
}

inline dvec4 grey(double level) {
    return {level, level, level, 1};
}

inline double alphaOver(double opacity, double length) {
    return 1 - std::pow(1 - opacity, length);
}

/// An odd size puts a pixel's centre on the axis.
inline Scene mediumScene(const Volume& volume, TransferFunction function, int side = 9) {
    return flatScene({{Medium{volume, {std::move(function)}}}}, side);
}

/// White, and ever more opaque from 0 to 1.
inline TransferFunction rampFunction(double top) {
    return {
        .color = {{{0, dvec3(1)}}}, .opacity = {{{0, 0}, {1, top}}}, .shading = {.enabled = false}};
}

} // namespace lamina::test
