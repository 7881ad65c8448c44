#pragma once

#include "cpu/frame.hpp"
#include "prepare/plan.hpp"

// Where voxels are larger than pixels, most rays would only repeat their neighbours. So rays are
// first cast through every second or fourth pixel, and the others only where interpolation would
// show. See docs/rendering.md.
namespace lamina::cpu {

struct Coarseness {
    /// The first rays go through every 2^level-th pixel.
    int level = 0;
    /// Whether something could hide between them. It would then lie in cells that one of them
    /// went through without ending there, so such rays are not interpolated.
    bool wary = false;
};

Coarseness coarsenessOf(const prepare::Plan& plan, const prepare::View& view);

/// What one ray found.
struct RayLight {
    /// Premultiplied.
    glm::vec4 light;
    /// The closeness of the opaque surface behind.
    float wall;
    /// Whether it says nothing about the pixels beside it.
    bool lone;
};

/// The rays through every 2^level-th pixel, row by row. It reaches past the frame's last pixel.
struct CoarseLight {
    /// Keeps the memory if that is large enough.
    void resize(glm::ivec2 frame, int newLevel);

    RayLight* row(int y) const {
        return &rays[static_cast<std::size_t>(y) * static_cast<std::size_t>(grid.tiles.x) *
                     tileSide];
    }

    int level = 0;
    Grid grid;
    Buffer<RayLight> rays;
};

/// One tile of the next finer level, row by row.
struct Guesses {
    /// Whether there is no light and no wall. The rest is then not filled in.
    bool blank;
    alignas(64) std::array<glm::vec4, tilePixels> lights;
    /// A guess holds only where the pixel's own wall agrees with this.
    alignas(64) std::array<float, tilePixels> walls;
};

/// `background` is premultiplied.
void interpolateTile(const CoarseLight& coarse, glm::ivec2 corner, glm::vec4 background,
                     Guesses& guesses);

} // namespace lamina::cpu
