#include <lamina/vtk.hpp>

#include "poly_data.hpp"
#include "textures.hpp"

#include <lamina/vertex_colors.hpp>

#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPolyDataMapper.h>
#include <vtkPolyDataNormals.h>
#include <vtkProperty.h>

namespace lamina::vtk {
namespace {

vtkSmartPointer<vtkPolyData> withNormals(vtkPolyData* data) {
    if (data->GetPointData()->GetNormals() != nullptr || data->GetNumberOfPolys() == 0) {
        return data;
    }
    vtkNew<vtkPolyDataNormals> normals;
    normals->SetInputData(data);
    normals->ConsistencyOff();
    normals->Update();
    return normals->GetOutput();
}

/// The material without the maps that the mesh has no UVs for.
Material shownMaterial(const Surface& surface, std::size_t index) {
    Material material = surface.bare ? Material() : surface.mesh->materials[index];
    for (std::optional<Texture>* map : {&material.colorMap, &material.alphaMap}) {
        const auto& sets = surface.mesh->uvSets;
        const auto set = static_cast<std::size_t>(*map ? (*map)->sampling.uvSet : 0);
        if (set >= sets.size() || sets[set].values.empty()) {
            map->reset();
        }
    }
    return material;
}

/// Follows Lamina's own defaults: photos are unlit and untinted.
vtkSmartPointer<vtkActor> makeActor(const Object& object, std::span<const Part> parts,
                                    Textures& textures) {
    const auto& surface = std::get<Surface>(object.content);
    const MeshData& mesh = *surface.mesh;
    const Material material = shownMaterial(surface, parts[0].material);
    const std::optional<Texture>& map = material.colorMap ? material.colorMap : material.alphaMap;
    const bool colored =
        !mesh.colors.values.empty() && !material.colorMap && !surface.color && !surface.bare;
    const bool ownLight = material.colorMap || material.unlit || (colored && hasPhotoColors(mesh));
    const bool lit =
        surface.lighting == Lighting::Auto ? !ownLight : surface.lighting == Lighting::On;

    PointFields fields{map ? &map->sampling : nullptr};
    if (colored) {
        fields.colorChannels = material.useAlpha && hasVertexAlpha(mesh) ? 4 : 3;
    }
    const vtkSmartPointer<vtkPolyData> data = toPolyData(mesh, parts, object.transform, fields);
    vtkNew<vtkPolyDataMapper> mapper;
    mapper->SetInputData(lit ? withNormals(data) : data);
    auto actor = vtkSmartPointer<vtkActor>::New();
    actor->SetMapper(mapper);
    if (map) {
        actor->SetTexture(textures.of(material));
    }

    const glm::vec3 own =
        material.colorMap ? glm::vec3(1) : material.color.value_or(glm::vec3(0.8F));
    const glm::vec4 color =
        surface.color.value_or(glm::vec4(own, material.useAlpha ? material.opacity : 1));
    vtkProperty* look = actor->GetProperty();
    look->SetMaterialName(material.name.c_str());
    look->SetColor(color.r, color.g, color.b);
    look->SetOpacity(color.a * surface.opacity);
    look->SetLighting(lit);
    look->SetAmbient(lit ? 0.15 : 0);
    look->SetDiffuse(1 - look->GetAmbient());
    look->SetEdgeVisibility(surface.wireframe);
    return actor;
}

} // namespace

Model::Model(std::span<const Object> objects) {
    Textures textures;
    for (const Object& object : objects) {
        const auto* surface = std::get_if<Surface>(&object.content);
        if (surface == nullptr || !object.visible) {
            continue;
        }
        std::map<std::size_t, std::vector<Part>> byMaterial;
        for (const Part& part : surface->mesh->parts) {
            byMaterial[part.material].push_back(part);
        }
        for (const auto& [material, parts] : byMaterial) {
            assembly_->AddPart(actors_.emplace_back(makeActor(object, parts, textures)));
        }
    }
}

vtkPolyData* Model::polyData(std::size_t index) const {
    return vtkPolyData::SafeDownCast(actor(index)->GetMapper()->GetInput());
}

Model loadModel(const std::filesystem::path& file, std::vector<std::filesystem::path> images,
                const LoadControl& control) {
    for (std::filesystem::path& image : images) {
        std::error_code ignored;
        if (!exists(image, ignored)) {
            image = file.parent_path() / image;
        }
    }
    // VTK takes each image whole, and so it is decoded only once.
    LoadControl whole = control;
    whole.expectedPixels = std::numeric_limits<double>::infinity();
    Model model(loadObjects(file, {.textures = std::move(images)}, whole));
    if (model.size() == 0) {
        throw Error(file, "it holds no surface; loadImageData opens volumes");
    }
    return model;
}

Model loadModel(const std::filesystem::path& file, const std::string& rootName,
                const std::string& extension, int count, const LoadControl& control) {
    std::vector<std::filesystem::path> images(static_cast<std::size_t>(std::max(count, 0)));
    for (std::size_t i = 0; i < images.size(); ++i) {
        images[i] = rootName + "_" + std::to_string(i);
        images[i] += extension.starts_with('.') ? extension : "." + extension;
    }
    return loadModel(file, std::move(images), control);
}

} // namespace lamina::vtk
