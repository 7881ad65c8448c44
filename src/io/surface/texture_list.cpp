#include "io/surface/texture_list.hpp"

#include <format>

namespace lamina::io {
namespace {

std::string numberedStem(const std::filesystem::path& model, std::size_t number) {
    return std::format("{}_{}", model.stem().string(), number);
}

std::optional<std::filesystem::path> findNumbered(const std::filesystem::path& model,
                                                  std::size_t number, Reading& reading) {
    for (const char* extension : {".jpg", ".jpeg", ".png"}) {
        if (auto path = reading.find(numberedStem(model, number) + extension, model)) {
            return path;
        }
    }
    return std::nullopt;
}

} // namespace

std::optional<Texture> givenTexture(std::size_t material, Reading& reading) {
    const auto& paths = reading.options().textures;
    return material < paths.size() ? std::optional(Texture{reading.image(paths[material])})
                                   : std::nullopt;
}

void checkGivenTextures(std::size_t materials, const std::filesystem::path& model,
                        Reading& reading) {
    const std::size_t given = reading.options().textures.size();
    if (given != 0 && given != materials) {
        reading.warn(model, std::format("it uses {} material(s), and {} texture(s) were given",
                                        materials, given));
    }
}

void dropUnmappedTextures(MeshData& mesh, const std::filesystem::path& model, Reading& reading) {
    for (Material& material : mesh.materials) {
        for (auto* map : {&material.colorMap, &material.alphaMap, &material.normalMap,
                          &material.occlusionMap}) {
            if (*map && (*map)->sampling.uvSet >= std::ssize(mesh.uvSets)) {
                map->reset();
                reading.warn(model, "faces without texture coordinates cannot show their textures");
            }
        }
    }
}

bool applyNumberedTextures(std::span<Material> materials, const std::filesystem::path& model,
                           Reading& reading) {
    if (!findNumbered(model, 0, reading)) {
        return false;
    }
    for (std::size_t i = 0; i < materials.size(); ++i) {
        if (const auto path = findNumbered(model, i, reading)) {
            materials[i].colorMap = Texture{reading.image(*path)};
        } else {
            reading.warn(model, Reading::notFound(numberedStem(model, i) + ".jpg", model));
        }
    }
    return true;
}

} // namespace lamina::io
