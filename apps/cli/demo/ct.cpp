#include "demo/head.hpp"
#include "demo/sample_files.hpp"

#include <lamina/io.hpp>

#include <glm/common.hpp>

#include <cstdint>
#include <format>

namespace lamina::cli::demo {
namespace {

constexpr glm::ivec3 size(140, 184, 208);
constexpr float spacing = 1.25F;
constexpr glm::vec3 origin(-86.875F, -116, -141);

/// How much of a voxel lies inside a shape, as a scanner's blur would have it.
float within(float distance) {
    return glm::smoothstep(1.6F, -1.6F, distance);
}

float hounsfield(glm::vec3 p) {
    // The skin lies just inside the scanned surface.
    const float skin = skinDistance(p) + 2;
    if (skin > 2) {
        return -1000;
    }
    float value = glm::mix(-90.0F, 45.0F, within(skin + 3));
    if (const float bone = boneDistance(p); bone < 4) {
        const float roughness = (0.5F * noise(p / 9.0F)) + (0.2F * noise(p / 3.0F));
        value = glm::mix(value, 1100 + (150 * noise(p / 14.0F)),
                         within(std::max(bone + roughness + 0.5F, skin + 2)));
    }
    if (p.z < -38 && p.z > -75 && p.y < -35) {
        value = glm::mix(value, 2400.0F, within(teethDistance(p) + 0.8F));
    }
    return glm::mix(-1000.0F, value + (10 * noise(p)), within(skin));
}

} // namespace

void writeCt(const std::filesystem::path& folder) {
    std::vector<std::int16_t> voxels;
    for (int z = 0; z < size.z; ++z) {
        for (int y = 0; y < size.y; ++y) {
            for (int x = 0; x < size.x; ++x) {
                voxels.push_back(
                    static_cast<std::int16_t>(hounsfield(origin + spacing * glm::vec3(x, y, z))));
            }
        }
    }
    const std::string header = std::format(
        "NRRD0004\ntype: short\ndimension: 3\nspace: left-posterior-superior\nsizes: {0} {1} {2}\n"
        "space directions: ({3},0,0) (0,{3},0) (0,0,{3})\nspace origin: ({4},{5},{6})\n"
        "endian: little\nencoding: raw\n\n",
        size.x, size.y, size.z, spacing, origin.x, origin.y, origin.z);
    saveFile(std::array{std::as_bytes(std::span(header)), std::as_bytes(std::span(voxels))},
             folder / "ct.nrrd");
}

} // namespace lamina::cli::demo
