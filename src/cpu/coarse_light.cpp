#include "cpu/coarse_light.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace lamina::cpu {
namespace {

constexpr int coarseSide = tileSide / 2;
/// Cubic interpolation reads one ray before a tile and two after it.
constexpr int windowSide = coarseSide + 3;
/// Interpolation misses a smooth curve with this second difference by at most an eighth of it.
constexpr float visibleBend = 24.0F / 255;
constexpr float unknown = std::numeric_limits<float>::quiet_NaN();

/// The pixels along the shortest edge of the volume's furthest voxel.
double pixelsPerVoxel(const prepare::VolumeDraw& draw, const prepare::View& view) {
    const glm::dmat4 toView = view.worldToView * draw.indexToWorld;
    const double edge =
        std::min({glm::length(toView[0]), glm::length(toView[1]), glm::length(toView[2])});
    return edge / view.pixelSize(std::max(draw.box.transformed(toView).high.z, view.near));
}

/// Cubic, but without ringing where there is no light.
glm::vec4 halfway(glm::vec4 before, glm::vec4 first, glm::vec4 second, glm::vec4 after) {
    const glm::vec4 sum = first + second;
    return glm::clamp(sum * (9.0F / 16) - (before + after) * (1.0F / 16), glm::vec4(0), sum);
}

float largest(glm::vec4 v) {
    return std::max(std::max(v.x, v.y), std::max(v.z, v.w));
}

/// The rays around a tile.
struct Window {
    Window(const CoarseLight& coarse, glm::ivec2 corner) {
        const glm::ivec2 first = corner / 2 - 1;
        const glm::ivec2 last = coarse.grid.size - 1;
        for (int y = 0; y < windowSide; ++y) {
            const RayLight* row = coarse.row(std::clamp(first.y + y, 0, last.y));
            for (int x = 0; x < windowSide; ++x) {
                const RayLight& ray = row[std::clamp(first.x + x, 0, last.x)];
                lights[y][x] = ray.light;
                ownWalls[y][x] = ray.wall;
                walls[y][x] = ray.lone ? unknown : ray.wall;
                walled = walled || ray.wall > 0;
                blank = blank && ray.light.a == 0 && walls[y][x] == 0;
            }
        }
    }

    /// Leaves unknown the rays at which the picture bends by too much; in faint light, by less.
    void markBends(float mostBend, glm::vec4 background) {
        const auto bendOf = [&](glm::vec4 before, glm::vec4 own, glm::vec4 after) {
            const glm::vec4 bend = before + after - (2.0F * own);
            return glm::abs(bend - (background * bend.a));
        };
        for (int y = 1; y + 1 < windowSide; ++y) {
            for (int x = 1; x + 1 < windowSide; ++x) {
                const glm::vec4 own = lights[y][x];
                const float bend =
                    largest(glm::max(bendOf(lights[y][x - 1], own, lights[y][x + 1]),
                                     bendOf(lights[y - 1][x], own, lights[y + 1][x])));
                const float allowed = mostBend * std::min(0.1F + (2 * own.a), 1.0F);
                walls[y][x] = bend > allowed ? unknown : walls[y][x];
            }
        }
    }

    template <class T> using Square = std::array<std::array<T, windowSide>, windowSide>;
    Square<glm::vec4> lights;
    Square<float> ownWalls;
    /// The same for interpolation, where an unknown wall spoils the guesses beside it.
    Square<float> walls;
    bool blank = true;
    bool walled = false;
};

} // namespace

Coarseness coarsenessOf(const prepare::Plan& plan, const prepare::View& view) {
    if (plan.volumes.empty() || !plan.translucent.empty() || plan.samplesEveryPixel) {
        return {};
    }
    double pixels = 4;
    bool composited = true;
    bool banded = false;
    for (const prepare::VolumeDraw& draw : plan.volumes) {
        if (!draw.box.empty()) {
            pixels = std::min(pixels, pixelsPerVoxel(draw, view));
            composited = composited && draw.mode == VolumeMode::Composite;
            banded = banded || (draw.mode != VolumeMode::Iso && draw.table->hasBand);
        }
    }
    if (pixels >= 2 && !banded) {
        return {pixels >= 4 ? 2 : 1};
    }
    return {pixels >= 1 && composited ? 1 : 0, true};
}

void CoarseLight::resize(glm::ivec2 frame, int newLevel) {
    level = newLevel;
    grid = Grid((frame - 1 + (1 << level) - 1) / (1 << level) + 1);
    if (rays.size() < grid.pixelCount()) {
        rays = Buffer<RayLight>(grid.pixelCount());
    }
}

void interpolateTile(const CoarseLight& coarse, glm::ivec2 corner, glm::vec4 background,
                     Guesses& guesses) {
    Window window(coarse, corner);
    guesses.blank = window.blank;
    if (window.blank) {
        return;
    }
    window.markBends(visibleBend / static_cast<float>(coarse.level),
                     window.walled ? glm::vec4(0) : background);
    for (int y = 0; y < tileSide; ++y) {
        const int row = (y / 2) + 1;
        const bool between = y % 2 != 0;
        std::array<glm::vec4, windowSide> lights = window.lights[row];
        std::array<float, windowSide> walls = window.walls[row];
        for (int x = 0; between && x < windowSide; ++x) {
            lights[x] = halfway(window.lights[row - 1][x], lights[x], window.lights[row + 1][x],
                                window.lights[row + 2][x]);
            walls[x] = (walls[x] + window.walls[row + 1][x]) / 2;
        }
        for (int x = 0; x < coarseSide; ++x) {
            const int pixel = (y * tileSide) + (2 * x);
            guesses.lights[pixel] = lights[x + 1];
            guesses.lights[pixel + 1] =
                halfway(lights[x], lights[x + 1], lights[x + 2], lights[x + 3]);
            guesses.walls[pixel] = between ? walls[x + 1] : window.ownWalls[row][x + 1];
            guesses.walls[pixel + 1] = (walls[x + 1] + walls[x + 2]) / 2;
        }
    }
}

} // namespace lamina::cpu
