#pragma once

#include <lamina/mesh.hpp>

#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

namespace lamina::vtk {

/// What the points of a vtkPolyData carry.
struct PointFields {
    /// Null for no texture coordinates.
    const Sampling* sampling = nullptr;
    /// 0, 3 or 4.
    int colorChannels = 0;
};

/// The faces, or the points, of `parts` in the world.
vtkSmartPointer<vtkPolyData> toPolyData(const MeshData& mesh, std::span<const Part> parts,
                                        const glm::dmat4& transform, const PointFields& fields);

} // namespace lamina::vtk
