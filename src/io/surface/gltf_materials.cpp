#include "io/surface/gltf_materials.hpp"

#include "io/formats.hpp"
#include "io/surface/texture_list.hpp"

#include <cmath>
#include <format>

namespace lamina::io {
namespace {

Wrap wrapOf(const Json& code) {
    switch (code.whole(0)) {
    case 33071: return Wrap::Clamp;
    case 33648: return Wrap::Mirror;
    default: return Wrap::Repeat;
    }
}

/// KHR_texture_transform works where v grows downwards, so it stands between two turns of v.
glm::mat3 uvTransformOf(const Json& transform) {
    const glm::dvec2 offset = transform["offset"].numbers(glm::dvec2(0));
    const glm::dvec2 scale = transform["scale"].numbers(glm::dvec2(1));
    const double cosine = std::cos(transform["rotation"].number(0));
    const double sine = std::sin(transform["rotation"].number(0));
    const glm::dmat3 stated(scale.x * glm::dvec3(cosine, -sine, 0),
                            scale.y * glm::dvec3(sine, cosine, 0), glm::dvec3(offset, 1));
    const glm::dmat3 turn(1, 0, 0, 0, -1, 0, 0, 1, 1);
    return turn * stated * turn;
}

} // namespace

glm::dvec4 encodeSrgb(glm::dvec4 linear) {
    for (int c = 0; c < 3; ++c) {
        const double light = linear[c];
        linear[c] = light > 0.0031308 ? (1.055 * std::pow(light, 1 / 2.4)) - 0.055 : 12.92 * light;
    }
    return glm::clamp(linear, 0.0, 1.0);
}

const GltfMaterial& GltfMaterials::operator[](const Json& index) {
    const std::size_t key = index.whole(SIZE_MAX);
    if (!materials_.contains(key)) {
        materials_.emplace(key, read(index ? data_->root()["materials"].at(index) : index));
    }
    return materials_.at(key);
}

GltfMaterial GltfMaterials::read(const Json& source) {
    const Json glossy = source["extensions"]["KHR_materials_pbrSpecularGlossiness"];
    const Json metallic = source["pbrMetallicRoughness"];
    const Json factor = glossy ? glossy["diffuseFactor"] : metallic["baseColorFactor"];
    const Json photo = glossy ? glossy["diffuseTexture"] : metallic["baseColorTexture"];
    const glm::dvec4 linear = factor.numbers(glm::dvec4(1));
    const glm::vec4 color = encodeSrgb(linear);
    const std::string_view alphaMode = source["alphaMode"].text("OPAQUE");
    // Before KHR_materials_unlit, a photo was made to glow on a black surface.
    const bool glows = !photo && source["emissiveTexture"] && glm::dvec3(linear) == glm::dvec3(0);

    Material material{.name = std::string(source["name"].text()),
                      .opacity = alphaMode == "OPAQUE" ? 1 : color.a,
                      .colorMap = givenTexture(materials_.size(), *reading_),
                      .normalMap = texture(source["normalTexture"]),
                      .normalScale = static_cast<float>(source["normalTexture"]["scale"].number(1)),
                      .occlusionMap = texture(source["occlusionTexture"]),
                      .useAlpha = alphaMode != "OPAQUE",
                      .unlit = static_cast<bool>(source["extensions"]["KHR_materials_unlit"])};
    if (!material.colorMap) {
        material.colorMap = texture(glows ? source["emissiveTexture"] : photo);
    }
    if (factor && !photo && !glows) {
        material.color = color;
    }
    if (alphaMode == "MASK") {
        material.alphaCutoff = static_cast<float>(source["alphaCutoff"].number(0.5));
    }
    return {material, linear};
}

std::optional<Texture> GltfMaterials::texture(const Json& use) {
    if (!use) {
        return std::nullopt;
    }
    const Json texture = data_->root()["textures"].at(use["index"]);
    const Json source =
        texture["source"] ? texture["source"] : texture["extensions"]["EXT_texture_webp"]["source"];
    if (!source) {
        reading_->warn(data_->path(),
                       "a texture has no image in a format that Lamina reads; KTX2 is not one");
    }
    const auto found = source ? image(source) : std::nullopt;
    if (!found) {
        return std::nullopt;
    }
    const Json sampler =
        texture["sampler"] ? data_->root()["samplers"].at(texture["sampler"]) : texture["sampler"];
    const Json transform = use["extensions"]["KHR_texture_transform"];
    const std::size_t uvSet = transform["texCoord"].whole(use["texCoord"].whole(0));
    // Filter::Nearest has no mip levels, so it is only for files that ask for none.
    constexpr std::size_t nearest = 9728;
    const bool blocky =
        sampler["magFilter"].whole(0) == nearest && sampler["minFilter"].whole(0) == nearest;
    return Texture{*found,
                   {.uvSet = static_cast<int>(std::min<std::size_t>(uvSet, INT32_MAX)),
                    .uvTransform = uvTransformOf(transform),
                    .wrapU = wrapOf(sampler["wrapS"]),
                    .wrapV = wrapOf(sampler["wrapT"]),
                    .filter = blocky ? Filter::Nearest : Filter::Linear}};
}

std::optional<Image> GltfMaterials::image(const Json& index) {
    const auto [known, isNew] = images_.try_emplace(index.whole());
    if (isNew) {
        const Json source = data_->root()["images"].at(index);
        const auto bytes =
            source["uri"] ? GltfData::embedded(source["uri"]) : data_->view(source["bufferView"]);
        const std::string name = std::format("{}#image{}", data_->path().string(), index.whole());
        known->second = bytes ? readImage({name, *bytes})
                              : reading_->findImage(source["uri"].text(), data_->path());
    }
    return known->second;
}

} // namespace lamina::io
