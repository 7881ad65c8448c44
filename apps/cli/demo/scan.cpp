#include "demo/head.hpp"
#include "demo/sample_files.hpp"
#include "output.hpp"

#include <lamina/io.hpp>

#include <glm/glm.hpp>

#include <cmath>
#include <format>
#include <numbers>

namespace lamina::cli::demo {
namespace {

using glm::vec3;

constexpr int atlases = 3;
/// The surface is a grid of meridians and parallels, and each atlas covers a third of the
/// meridians.
constexpr int columnsPerAtlas = 150;
constexpr int columns = atlases * columnsPerAtlas;
constexpr int rows = 300;
constexpr glm::ivec2 atlasSize(768, 1280);
/// The share of an atlas on each side that pads its chart.
constexpr float padding = 0.02F;

struct Point {
    vec3 position;
    float diffuse;
    float gloss;
};

vec3 surfaceAlong(vec3 direction) {
    // From here the whole face is in sight, down to the chin.
    const vec3 center(0, -5, -30);
    float inside = 0;
    float outside = 170;
    for (int step = 0; step < 18; ++step) {
        const float middle = (inside + outside) / 2;
        (skinDistance(center + direction * middle) < 0 ? inside : outside) = middle;
    }
    return center + direction * inside;
}

/// A photo has its light in it, so the atlases get a lamp, its gloss and the shade of hollows.
Point lightAt(vec3 p) {
    const glm::mat3 axes(0.4F);
    const auto slope = [&](int axis) {
        return skinDistance(p + axes[axis]) - skinDistance(p - axes[axis]);
    };
    const vec3 normal = glm::normalize(vec3(slope(0), slope(1), slope(2)));
    float openness = 0;
    for (const float reach : {3.0F, 7.0F, 14.0F}) {
        openness += glm::clamp(skinDistance(p + normal * reach) / reach, 0.0F, 1.0F) / 3;
    }
    const float key = std::max(glm::dot(normal, glm::normalize(vec3(0.75, -0.7, 0.55))), 0.0F);
    const float fill = std::max(glm::dot(normal, glm::normalize(vec3(-0.7, 0.3, 0.3))), 0.0F);
    const float gloss =
        std::pow(std::max(glm::dot(normal, glm::normalize(vec3(0.6, -0.8, 0.3))), 0.0F), 24.0F);
    return {p, (0.36F + (0.66F * key) + (0.3F * fill)) * (0.35F + (0.65F * openness * openness)),
            gloss};
}

/// 1 where `distance` is negative, with a soft edge.
float where(float distance) {
    return glm::smoothstep(0.35F, -0.35F, distance);
}

vec3 paintAt(const Point& point) {
    const vec3 p = point.position;
    const float x = std::abs(p.x);
    const float grain = (0.5F * noise(p / 2.0F)) + noise(p / 11.0F);
    const vec3 gold = vec3(0.96, 0.73, 0.3) * (1 + (0.05F * grain));
    const vec3 lapis = vec3(0.11, 0.22, 0.56) * (1 + (0.2F * grain));
    const vec3 turquoise = vec3(0.16, 0.62, 0.6) * (1 + (0.1F * grain));
    const vec3 carnelian = vec3(0.68, 0.22, 0.13) * (1 + (0.1F * grain));

    // A striped head-cloth, its band, and a collar.
    const float hairline =
        48 - p.z - (1.15F * std::max(p.y + 48, 0.0F)) +
        (55 *
         glm::smoothstep(40.0F, 24.0F, glm::length(glm::vec2(p.y - 8, (p.z + 4) * 0.75F)) + 10));
    const float stripe =
        std::abs(glm::fract(std::atan2(p.x, p.z + 150 - (0.4F * p.y)) * 15) - 0.5F) - 0.25F;
    vec3 color = glm::mix(gold, lapis, where(hairline + 11) * where(stripe * 14));
    color = glm::mix(color, turquoise, where(std::abs(hairline + 4) - 3));
    const float collar = -p.z - 104;
    const float bead = std::abs(glm::fract(std::atan2(p.x, p.y - 20) * 7) - 0.5F) - 0.42F;
    const std::array<vec3, 3> beads{turquoise, carnelian, lapis};
    color = glm::mix(color, gold, where(-collar - 2));
    color = glm::mix(color, beads.at(static_cast<std::size_t>(std::max(collar, 0.0F) / 10) % 3),
                     where(-collar) * where(std::abs(glm::mod(collar, 10.0F) - 5) - 4) *
                         where(bead * 8));

    // Brows and inlaid eyes.
    const float front = where(p.y + 35);
    const float across = (x - 29) / 15;
    const float lid = std::abs(p.z - 1) - (6 * (1 - (across * across)));
    const float brow = std::abs(p.z - 21 + (2.6F * (across - 0.2F) * (across - 0.2F))) - 2.2F;
    color = glm::mix(color, lapis, front * where(std::max(brow, std::abs(x - 34) - 23)));
    color = glm::mix(
        color, lapis,
        front * where(std::min(lid - 2, std::max(std::abs(p.z - 1) - 1.3F, std::abs(x - 48) - 8))));
    color = glm::mix(color, vec3(1.1, 1.07, 1), front * where(lid));
    color = glm::mix(color, vec3(0.07, 0.05, 0.05),
                     front * where(std::max(lid, std::hypot(x - 29, p.z - 1.5F) - 5.6F)));
    return color * point.diffuse + vec3(0.3, 0.27, 0.2) * point.gloss;
}

class Globe {
public:
    Globe() {
        constexpr float pi = std::numbers::pi_v<float>;
        for (int row = 0; row <= rows; ++row) {
            for (int column = 0; column < columns; ++column) {
                const float polar = pi * static_cast<float>(row) / rows;
                const float turn = 2 * pi * static_cast<float>(column) / columns;
                const float ring = std::sin(polar);
                points.push_back(lightAt(surfaceAlong(
                    {-ring * std::sin(turn), ring * std::cos(turn), -std::cos(polar)})));
            }
        }
    }

    static int indexOf(int column, int row) {
        return (std::clamp(row, 0, rows) * columns) + ((column + columns) % columns);
    }

    Point at(glm::vec2 place) const {
        const glm::ivec2 cell(glm::floor(place));
        Point sum{vec3(0), 0, 0};
        for (const glm::ivec2 corner :
             {cell, cell + glm::ivec2(1, 0), cell + glm::ivec2(0, 1), cell + 1}) {
            const glm::vec2 nearness = 1.0F - glm::abs(glm::vec2(corner) - place);
            const float weight = nearness.x * nearness.y;
            const Point& point = points[indexOf(corner.x, corner.y)];
            sum = {sum.position + point.position * weight, sum.diffuse + (point.diffuse * weight),
                   sum.gloss + (point.gloss * weight)};
        }
        return sum;
    }

    std::vector<Point> points;
};

Picture paintAtlas(const Globe& globe, int atlas) {
    std::vector<Rgba> pixels;
    for (int y = atlasSize.y - 1; y >= 0; --y) {
        for (int x = 0; x < atlasSize.x; ++x) {
            const glm::vec2 inChart =
                ((glm::vec2(x, y) + 0.5F) / glm::vec2(atlasSize) - padding) / (1 - (2 * padding));
            const vec3 color = paintAt(
                globe.at((inChart + glm::vec2(atlas, 0)) * glm::vec2(columnsPerAtlas, rows)));
            pixels.emplace_back(glm::clamp(color, 0.0F, 1.0F) * 255.0F, 255);
        }
    }
    return {atlasSize, std::move(pixels)};
}

std::string objText(const Globe& globe) {
    std::string text = "# A made-up head from lamina demo. SPACE=LPS\nmtllib scan.mtl\n";
    const auto out = std::back_inserter(text);
    for (const Point& point : globe.points) {
        std::format_to(out, "v {:.3f} {:.3f} {:.3f}\n", point.position.x, point.position.y,
                       point.position.z);
    }
    for (int row = 0; row <= rows; ++row) {
        for (int column = 0; column <= columnsPerAtlas; ++column) {
            const glm::vec2 uv = padding + (1 - (2 * padding)) * glm::vec2(column, row) /
                                               glm::vec2(columnsPerAtlas, rows);
            std::format_to(out, "vt {:.5f} {:.5f}\n", uv.x, uv.y);
        }
    }
    for (int atlas = 0; atlas < atlases; ++atlas) {
        std::format_to(out, "usemtl atlas_{}\n", atlas);
        const auto corner = [&](int column, int row) {
            return std::format("{}/{}", Globe::indexOf((atlas * columnsPerAtlas) + column, row) + 1,
                               (row * (columnsPerAtlas + 1)) + column + 1);
        };
        for (int y = 0; y < rows; ++y) {
            for (int x = 0; x < columnsPerAtlas; ++x) {
                std::format_to(out, "f {} {} {} {}\n", corner(x, y), corner(x + 1, y),
                               corner(x + 1, y + 1), corner(x, y + 1));
            }
        }
    }
    return text;
}

} // namespace

void writeScan(const std::filesystem::path& folder) {
    const Globe globe;
    std::string materials;
    for (int atlas = 0; atlas < atlases; ++atlas) {
        savePicture(paintAtlas(globe, atlas), folder / std::format("scan_{}.jpg", atlas));
        materials += std::format("newmtl atlas_{0}\nKd 1 1 1\nmap_Kd scan_{0}.jpg\n\n", atlas);
    }
    writeText(materials, folder / "scan.mtl");
    writeText(objText(globe), folder / "scan.obj");
}

} // namespace lamina::cli::demo
