#include "io/surface/ply.hpp"

#include "io/surface/ply_contents.hpp"
#include "io/surface/slicer_space.hpp"
#include "io/surface/texture_list.hpp"
#include "io/surface/vertices.hpp"
#include "io/text_file.hpp"

namespace lamina::io {
namespace {

std::vector<std::string> textureNames(const PlyHeader& header, const std::filesystem::path& model) {
    std::vector<std::string> names = header.textures;
    for (std::string& name : names) {
        constexpr std::string_view ownName = "<this>";
        if (const auto at = name.find(ownName); at != std::string::npos) {
            name.replace(at, ownName.size(), model.stem().string());
        }
    }
    return names;
}

/// One plain material, then one for each texture number.
std::vector<Material> materialsOf(const PlyContents& contents, std::span<const std::string> names,
                                  const std::filesystem::path& model, Reading& reading) {
    const std::size_t used = std::ranges::max(contents.runs, {}, &FaceRun::material).material;
    std::vector<Material> materials(1 + std::max(names.size(), used));
    const std::span textured = std::span(materials).subspan(1);
    for (std::size_t i = 0; i < textured.size(); ++i) {
        textured[i].colorMap = givenTexture(i, reading);
        if (!textured[i].colorMap && i < names.size()) {
            if (const auto image = reading.findImage(names[i], model)) {
                textured[i].colorMap = Texture{*image};
            }
        }
    }
    checkGivenTextures(textured.size(), model, reading);
    if (!contents.mesh.uvSets.empty() && names.empty() && reading.options().textures.empty()) {
        applyNumberedTextures(textured, model, reading);
    }
    return materials;
}

} // namespace

std::vector<Object> readPly(const File& file, Reading& reading) {
    const std::string_view text = plainText(file);
    const PlyHeader header(text);
    const std::vector<std::string> names = textureNames(header, file.path);
    reading.prefetch(names, file.path);
    PlyContents contents = readPlyContents(text, header, reading);
    auto& [mesh, runs] = contents;

    std::vector<Object> objects;
    if (mesh.isPointCloud()) {
        dropUnmeasuredPoints(mesh);
        objects.push_back({.content = Surface{Mesh(std::move(mesh))}});
    } else {
        mesh.materials = materialsOf(contents, names, file.path, reading);
        dropUnmappedTextures(mesh, file.path, reading);
        const std::array<std::string, 1> unnamed;
        objects = splitIntoObjects(std::move(mesh), std::move(runs), unnamed, unnamed);
    }
    applySlicerSpace(objects, text.substr(0, header.length));
    return objects;
}

} // namespace lamina::io
