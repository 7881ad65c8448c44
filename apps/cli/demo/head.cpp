#include "demo/head.hpp"

#include <glm/glm.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace lamina::cli::demo {
namespace {

using glm::vec3;

float ellipsoid(vec3 p, vec3 center, vec3 radii) {
    const vec3 q = (p - center) / radii;
    const float k = glm::length(q);
    return k < 1e-4F ? -std::min({radii.x, radii.y, radii.z})
                     : k * (k - 1) / glm::length(q / radii);
}

/// A rod from `a` to `b` whose radius changes along it.
float rod(vec3 p, vec3 a, float radiusAtA, vec3 b, float radiusAtB) {
    const float along = std::clamp(glm::dot(p - a, b - a) / glm::dot(b - a, b - a), 0.0F, 1.0F);
    return glm::distance(p, glm::mix(a, b, along)) - glm::mix(radiusAtA, radiusAtB, along);
}

/// The union of two shapes, with a fillet about `width` wide.
float join(float a, float b, float width) {
    const float overlap = std::max(width - std::abs(a - b), 0.0F);
    return std::min(a, b) - (overlap * overlap / (4 * width));
}

float carve(float shape, float hole, float width) {
    return -join(-shape, hole, width);
}

vec3 mirrored(vec3 p) {
    return {std::abs(p.x), p.y, p.z};
}

float cranium(vec3 p) {
    float bone =
        join(ellipsoid(p, {0, 12, 42}, {67, 85, 63}), ellipsoid(p, {0, -30, 44}, {54, 48, 52}), 12);
    bone = join(bone, rod(p, {8, -73, 19}, 6.5F, {44, -58, 18}, 6), 12);     // brow
    bone = join(bone, ellipsoid(p, {0, -45, -10}, {45, 31, 30}), 10);        // face
    bone = join(bone, ellipsoid(p, {0, -54, -38}, {25, 26, 15}), 9);         // upper jaw
    bone = join(bone, rod(p, {0, -73, 10}, 5, {0, -83, -10}, 4), 7);         // bridge of the nose
    bone = join(bone, ellipsoid(p, {43, -54, -16}, {11, 13, 10}), 8);        // cheekbone
    bone = join(bone, rod(p, {47, -54, 14}, 4.5F, {48, -52, -12}, 5), 5);    // rim of the orbit
    bone = carve(bone, ellipsoid(p, {68, -30, 8}, {17, 22, 28}), 10);        // temple
    bone = join(bone, rod(p, {50, -46, -15}, 4.5F, {58, -6, -10}, 3.5F), 5); // arch of the cheek
    bone = join(bone, rod(p, {50, 16, 0}, 9, {49, 12, -24}, 4), 8);          // mastoid
    bone = carve(bone, ellipsoid(p, {28, -70, 1}, {17.5F, 32, 15.5F}), 5);   // orbit
    bone = carve(bone, rod(p, {0, -80, -12}, 3.5F, {5, -76, -26}, 7.5F), 3); // nasal opening
    bone = carve(bone, ellipsoid(p, {0, -60, -22}, {10, 22, 9}), 3);
    bone = carve(bone, ellipsoid(p, {62, 3, -10}, {14, 4, 5}), 2);  // ear canal
    return carve(bone, ellipsoid(p, {0, 10, 45}, {55, 76, 53}), 3); // room for the brain
}

float mandible(vec3 p) {
    const vec3 squashed(p.x, p.y, ((p.z + 76) * 0.55F) - 76);
    float bone = join(rod(squashed, {0, -73, -77}, 7, {17, -66, -77}, 6.5F),
                      rod(squashed, {17, -66, -77}, 6.5F, {41, -20, -69}, 5), 2);
    bone = join(bone, ellipsoid(p, {0, -75, -85}, {14, 7, 6}), 5);
    const vec3 flattened(((p.x - 44) * 2) + 44, p.y, p.z);
    bone = join(bone, rod(flattened, {39, -20, -62}, 10, {54, -9, -20}, 6) / 1.4F, 5);
    return join(bone, rod(flattened, {38, -28, -58}, 9, {44, -30, -26}, 3.5F) / 1.4F, 6);
}

float spine(vec3 p) {
    constexpr float pitch = 17;
    const float level = std::clamp(std::round((p.z + 32) / pitch), -6.0F, 0.0F);
    const vec3 q = p - vec3(0, 10 + (0.3F * level * level) + level, (level * pitch) - 32);
    const float body = carve(ellipsoid(q, {0, 0, 0}, {13, 11, 12}), 6.5F - std::abs(q.z), 2);
    const float arch = std::hypot(std::hypot(q.x, q.y - 18) - 12, q.z * 0.8F) - 3.5F;
    const float processes = std::min(rod(q, {0, 29, 0}, 3.5F, {0, 42, -6}, 2.5F),
                                     rod(q, {10, 9, 0}, 4, {26, 10, -1}, 3));
    return join(body, join(arch, processes, 3), 3);
}

float cornerNoise(glm::ivec3 corner) {
    const glm::uvec3 c(corner);
    std::uint32_t bits = (c.x * 0x9E3779B1U) ^ (c.y * 0x85EBCA77U) ^ (c.z * 0xC2B2AE3DU);
    bits = (bits ^ (bits >> 15U)) * 0x2C1B3C6DU;
    return (static_cast<float>((bits ^ (bits >> 13U)) & 0xFFFFU) / 32767.5F) - 1;
}

} // namespace

float skinDistance(vec3 p) {
    p = mirrored(p);
    float skin =
        join(ellipsoid(p, {0, 12, 41}, {74, 92, 71}), ellipsoid(p, {0, -30, 42}, {60, 54, 59}), 12);
    skin = join(skin, ellipsoid(p, {0, -30, -24}, {61, 56, 64}), 14);     // face
    skin = join(skin, rod(p, {34, -16, -56}, 19, {0, -68, -79}, 17), 14); // jaw
    skin = join(skin, ellipsoid(p, {0, -68, -80}, {22, 17, 15}), 8);      // chin
    skin = join(skin, ellipsoid(p, {38, -52, -17}, {22, 22, 19}), 12);    // cheek
    skin = join(skin, rod(p, {0, 16, -20}, 52, {0, 20, -150}, 50), 12);   // neck
    skin = join(skin, rod(p, {10, -75, 20}, 9, {43, -60, 19}, 9), 10);    // brow
    skin = carve(skin, ellipsoid(p, {29, -87, 2}, {20, 12, 11}), 12);     // eye socket
    skin = join(skin, ellipsoid(p, {29, -64, 1}, {18, 14, 12}), 3);       // eye
    skin = join(skin, rod(p, {0, -78, 10}, 6, {0, -96, -25}, 8), 8);      // nose
    skin = join(skin, ellipsoid(p, {11, -86, -29}, {8, 9, 6.5F}), 4);
    const vec3 mouth(p.x, p.y - (p.x * p.x / 55), p.z - (p.x * p.x / 260));
    skin = join(skin, ellipsoid(mouth, {0, -80, -52}, {27, 9, 17}), 10);
    const float lips = std::min(ellipsoid(mouth, {4, -88, -49}, {21, 6, 4.8F}),
                                ellipsoid(mouth, {0, -87, -57}, {21, 6.5F, 5.5F}));
    skin = join(skin, lips, 3);
    const float ear =
        carve(ellipsoid(p, {63, 6, -6}, {12, 16, 26}), ellipsoid(p, {76, 5, -5}, {5, 8, 15}), 5);
    skin = join(skin, ear, 5);
    return carve(skin, p.z + 138, 3);
}

float boneDistance(vec3 p) {
    const vec3 half = mirrored(p);
    return std::min({cranium(half), mandible(half), spine(half)});
}

float teethDistance(vec3 p) {
    // The teeth stand on an arc around this point.
    const glm::vec2 offset(std::abs(p.x) * 1.25F, -(p.y + 46));
    constexpr float spacing = 0.235F;
    const float number = std::min(std::floor(std::atan2(offset.x, offset.y) / spacing), 6.0F);
    const float angle = (number + 0.5F) * spacing;
    const vec3 along(glm::dot(offset, {std::cos(angle), -std::sin(angle)}),
                     glm::dot(offset, {std::sin(angle), std::cos(angle)}), p.z);
    const vec3 radii(3.7F, 2.8F + (0.45F * number), 7.5F);
    return std::min(ellipsoid(along, {0, 30, -49}, radii),
                    ellipsoid(along, {0, 28.5F, -63}, radii));
}

float noise(vec3 p) {
    const glm::ivec3 cell(glm::floor(p));
    const vec3 share = glm::smoothstep(vec3(0), vec3(1), glm::fract(p));
    const auto row = [&](int y, int z) {
        return glm::mix(cornerNoise(cell + glm::ivec3(0, y, z)),
                        cornerNoise(cell + glm::ivec3(1, y, z)), share.x);
    };
    return glm::mix(glm::mix(row(0, 0), row(1, 0), share.y),
                    glm::mix(row(0, 1), row(1, 1), share.y), share.z);
}

} // namespace lamina::cli::demo
