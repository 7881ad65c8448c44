#include "textures.hpp"

#include <vtkImageData.h>
#include <vtkNew.h>

#include <algorithm>
#include <array>

namespace lamina::vtk {
namespace {

/// Rows from the bottom up. VTK sorts an actor with four channels among the translucent ones.
void fillImage(vtkImageData& image, const Material& material) {
    const auto pixelsOf = [](const std::optional<Texture>& map) {
        return map ? map->image.decode(0).picture : Picture{{1, 1}, {Rgba(255)}};
    };
    const Picture colors = pixelsOf(material.colorMap);
    const Picture mask = pixelsOf(material.alphaMap);
    const int maskChannel = material.alphaMap && material.alphaMap->image.opaque() ? 1 : 3;
    const bool solid = !(material.useAlpha || material.alphaCutoff) ||
                       (!material.alphaMap && material.colorMap->image.opaque());
    const int channels = solid ? 3 : 4;
    const glm::i64vec2 size = glm::max(colors.size, mask.size);
    const auto at = [&](const Picture& picture, glm::i64vec2 texel) {
        const glm::ivec2 nearest =
            picture.size == glm::ivec2(size) ? texel : texel * glm::i64vec2(picture.size) / size;
        return picture.at(nearest.x, nearest.y);
    };

    image.SetDimensions(static_cast<int>(size.x), static_cast<int>(size.y), 1);
    image.AllocateScalars(VTK_UNSIGNED_CHAR, channels);
    auto* out = static_cast<std::uint8_t*>(image.GetScalarPointer());
    for (std::int64_t y = size.y - 1; y >= 0; --y) {
        for (std::int64_t x = 0; x < size.x; ++x) {
            Rgba texel = at(colors, {x, y});
            if (material.alphaMap) {
                texel.a = static_cast<std::uint8_t>(texel.a * at(mask, {x, y})[maskChannel] / 255);
            }
            if (material.alphaCutoff) {
                texel.a = static_cast<float>(texel.a) >= 255 * *material.alphaCutoff ? 255 : 0;
            }
            out = std::copy_n(&texel.r, channels, out);
        }
    }
}

} // namespace

vtkTexture* Textures::of(const Material& material) {
    const auto identity = [](const std::optional<Texture>& map) {
        return map ? map->image.identity() : nullptr;
    };
    const Sampling& sampling =
        (material.colorMap ? material.colorMap : material.alphaMap)->sampling;
    vtkSmartPointer<vtkTexture>& texture =
        made_[{identity(material.colorMap), identity(material.alphaMap), material.useAlpha,
               material.alphaCutoff, sampling.wrapU, sampling.wrapV, sampling.filter}];
    if (texture == nullptr) {
        vtkNew<vtkImageData> image;
        fillImage(*image, material);
        texture = vtkSmartPointer<vtkTexture>::New();
        texture->SetInputData(image);
        texture->SetInterpolate(sampling.filter == Filter::Linear);
        texture->SetMipmap(sampling.filter == Filter::Linear);
        // VTK wraps both axes alike. Repeating is right for the most UVs where they differ.
        constexpr std::array wraps{vtkTexture::Repeat, vtkTexture::ClampToEdge,
                                   vtkTexture::MirroredRepeat, vtkTexture::ClampToBorder};
        texture->SetWrap(sampling.wrapU == sampling.wrapV
                             ? wraps.at(static_cast<std::size_t>(sampling.wrapU))
                             : vtkTexture::Repeat);
    }
    return texture;
}

} // namespace lamina::vtk
