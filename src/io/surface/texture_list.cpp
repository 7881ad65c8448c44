#include "io/surface/texture_list.hpp"

#include <fmt/core.h>

namespace lamina::io {
namespace {

std::string numberedStem(const std::filesystem::path& model, std::size_t number) {
    return fmt::format("{}_{}", model.stem().string(), number);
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

void applyTextureList(std::span<Material> materials, const std::filesystem::path& model,
                      Reading& reading) {
    const auto& paths = reading.options().textures;
    if (!paths.empty() && paths.size() != materials.size()) {
        reading.warn(model, fmt::format("it uses {} material(s), and {} texture(s) were given",
                                        materials.size(), paths.size()));
    }
    for (std::size_t i = 0; i < paths.size(); ++i) {
        const Image image = reading.image(paths[i]);
        if (i < materials.size()) {
            materials[i].colorMap = Texture{image};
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
