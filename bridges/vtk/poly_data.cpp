#include "poly_data.hpp"

#define GLM_ENABLE_EXPERIMENTAL
#include <glm/gtx/hash.hpp>
#include <vtkCellArray.h>
#include <vtkFloatArray.h>
#include <vtkNew.h>
#include <vtkPointData.h>
#include <vtkPoints.h>
#include <vtkUnsignedCharArray.h>

#include <algorithm>
#include <unordered_map>

namespace lamina::vtk {
namespace {

/// Indices of a position, a UV, a normal and a colour. VTK has one index for all four, so each
/// distinct corner becomes a point.
using Corner = glm::uvec4;

class PolyDataBuilder {
public:
    PolyDataBuilder(const MeshData& mesh, const PointFields& fields)
        : mesh_(&mesh), fields_(fields) {}

    void add(const Part& part) {
        const int corners = mesh_->isPointCloud() ? 1 : 3;
        for (std::size_t primitive = part.first; primitive < part.first + part.count; ++primitive) {
            cells_->InsertNextCell(corners);
            for (int i = 0; i < corners; ++i) {
                const auto [known, isNew] =
                    ids_.try_emplace(cornerOf(primitive, i), std::ssize(corners_));
                if (isNew) {
                    corners_.push_back(known->first);
                }
                cells_->InsertCellPoint(known->second);
            }
        }
    }

    vtkSmartPointer<vtkPolyData> finish(const glm::dmat4& transform) const {
        auto data = vtkSmartPointer<vtkPolyData>::New();
        vtkNew<vtkPoints> points;
        // Floats would blur coordinates in the millions.
        points->SetDataTypeToDouble();
        for (const Corner& corner : corners_) {
            const glm::dvec4 world =
                transform * glm::dvec4(mesh_->origin + glm::dvec3(mesh_->positions[corner[0]]), 1);
            points->InsertNextPoint(world.x, world.y, world.z);
        }
        data->SetPoints(points);
        mesh_->isPointCloud() ? data->SetVerts(cells_) : data->SetPolys(cells_);

        vtkPointData* fields = data->GetPointData();
        if (fields_.sampling != nullptr) {
            fields->SetTCoords(arrayOf<vtkFloatArray>("TCoords", 2, [&](const Corner& corner) {
                return fields_.sampling->uvTransform * glm::vec3(uvs().values[corner[1]], 1);
            }));
        }
        if (hasNormals()) {
            const glm::mat3 turn = glm::transpose(glm::inverse(glm::dmat3(transform)));
            fields->SetNormals(arrayOf<vtkFloatArray>("Normals", 3, [&](const Corner& corner) {
                return glm::normalize(turn * mesh_->normals.values[corner[2]]);
            }));
        }
        if (fields_.colorChannels > 0) {
            fields->SetScalars(arrayOf<vtkUnsignedCharArray>(
                "Colors", fields_.colorChannels,
                [&](const Corner& corner) { return mesh_->colors.values[corner[3]]; }));
        }
        return data;
    }

private:
    const Attribute<glm::vec2>& uvs() const { return mesh_->uvSets[fields_.sampling->uvSet]; }

    /// VTK has no way to say "the face's own", which a zero normal means.
    bool hasNormals() const {
        return !mesh_->normals.values.empty() &&
               std::ranges::none_of(corners_, [&](const Corner& corner) {
                   return mesh_->normals.values[corner[2]] == glm::vec3(0);
               });
    }

    Corner cornerOf(std::size_t primitive, int i) const {
        if (mesh_->isPointCloud()) {
            return Corner(static_cast<unsigned>(primitive));
        }
        const auto indexIn = [&](const auto& attribute) {
            return mesh_->cornersOf(attribute)[primitive][i];
        };
        return {mesh_->triangles[primitive][i], fields_.sampling != nullptr ? indexIn(uvs()) : 0,
                mesh_->normals.values.empty() ? 0 : indexIn(mesh_->normals),
                fields_.colorChannels > 0 ? indexIn(mesh_->colors) : 0};
    }

    template <class VtkArray, class ValueAt>
    vtkSmartPointer<VtkArray> arrayOf(const char* name, int components,
                                      const ValueAt& valueAt) const {
        auto array = vtkSmartPointer<VtkArray>::New();
        array->SetName(name);
        array->SetNumberOfComponents(components);
        for (const Corner& corner : corners_) {
            const auto value = valueAt(corner);
            array->InsertNextTypedTuple(&value[0]);
        }
        return array;
    }

    const MeshData* mesh_;
    PointFields fields_;
    std::vector<Corner> corners_;
    std::unordered_map<Corner, vtkIdType> ids_;
    vtkNew<vtkCellArray> cells_;
};

} // namespace

vtkSmartPointer<vtkPolyData> toPolyData(const MeshData& mesh, std::span<const Part> parts,
                                        const glm::dmat4& transform, const PointFields& fields) {
    PolyDataBuilder builder(mesh, fields);
    for (const Part& part : parts) {
        builder.add(part);
    }
    return builder.finish(transform);
}

} // namespace lamina::vtk
