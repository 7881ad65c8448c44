#pragma once

#include <lamina/error.hpp>
#include <lamina/io.hpp>

#include <vtkActor.h>
#include <vtkAssembly.h>
#include <vtkImageData.h>
#include <vtkPolyData.h>
#include <vtkSmartPointer.h>

// Lamina's readers for programs that draw with VTK.
//
//     renderer->AddActor(lamina::vtk::loadModel("scan.obj"));
//
// What is returned owns its data. Everything here throws Error for bad input.
namespace lamina::vtk {

/// A prop with one textured actor for each material. Copies share it, and a renderer keeps it
/// alive.
class Model {
public:
    /// The visible surfaces among `objects`. Their layers and blending are not carried over.
    explicit Model(std::span<const Object> objects);

    vtkAssembly* prop() const { return assembly_; }
    operator vtkAssembly*() const { return assembly_; }

    /// Actors are in the order of the objects, and of the materials in each.
    std::size_t size() const { return actors_.size(); }
    /// These throw std::out_of_range from `size()` on.
    vtkActor* actor(std::size_t index) const { return actors_.at(index); }
    /// In world coordinates. A vertex with several UVs is several points.
    vtkPolyData* polyData(std::size_t index) const;

private:
    vtkSmartPointer<vtkAssembly> assembly_ = vtkSmartPointer<vtkAssembly>::New();
    std::vector<vtkSmartPointer<vtkActor>> actors_;
};

/// Opens any surface file. `images`, if given, go to its materials in the order of their first use,
/// and are also sought beside the file.
Model loadModel(const std::filesystem::path& file, std::vector<std::filesystem::path> images = {},
                const LoadControl& control = {});

/// The same with numbered images: "sasha", ".jpg" and 3 name sasha_0.jpg to sasha_2.jpg.
Model loadModel(const std::filesystem::path& file, const std::string& rootName,
                const std::string& extension, int count, const LoadControl& control = {});

/// The voxels in real units, with the origin, spacing and direction that place them in LPS
/// millimetres after `transform`. They keep their type unless the file rescales them.
vtkSmartPointer<vtkImageData> toImageData(const Volume& volume,
                                          const glm::dmat4& transform = glm::dmat4(1));

/// Opens a volume file, or the folder of a series.
vtkSmartPointer<vtkImageData> loadImageData(const std::filesystem::path& path,
                                            const ReadOptions& options = {},
                                            const LoadControl& control = {});

} // namespace lamina::vtk
