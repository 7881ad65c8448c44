#include <lamina/vtk.hpp>

#include <glm/gtc/type_ptr.hpp>
#include <vtkImageShiftScale.h>
#include <vtkNew.h>

#include <array>
#include <cstring>
#include <utility>

namespace lamina::vtk {
namespace {

vtkSmartPointer<vtkImageData> storedValues(const VolumeData& volume) {
    constexpr std::array types{VTK_UNSIGNED_CHAR, VTK_SIGNED_CHAR,  VTK_UNSIGNED_SHORT,
                               VTK_SHORT,         VTK_UNSIGNED_INT, VTK_INT,
                               VTK_FLOAT,         VTK_DOUBLE,       VTK_UNSIGNED_CHAR};
    auto image = vtkSmartPointer<vtkImageData>::New();
    image->SetDimensions(volume.size.x, volume.size.y, volume.size.z);
    image->AllocateScalars(types.at(std::to_underlying(volume.type)),
                           volume.type == VoxelType::Rgb8 ? 3 : 1);
    std::memcpy(image->GetScalarPointer(), volume.voxels.data(), volume.voxels.size());
    return image;
}

vtkSmartPointer<vtkImageData> realValues(const VolumeData& volume) {
    if (volume.slope == 1 && volume.intercept == 0) {
        return storedValues(volume);
    }
    vtkNew<vtkImageShiftScale> rescale;
    rescale->SetInputData(storedValues(volume));
    rescale->SetShift(volume.intercept / volume.slope);
    rescale->SetScale(volume.slope);
    rescale->SetOutputScalarType(voxelBytes(volume.type) < 4 ? VTK_FLOAT : VTK_DOUBLE);
    rescale->Update();
    return rescale->GetOutput();
}

} // namespace

vtkSmartPointer<vtkImageData> toImageData(const Volume& volume, const glm::dmat4& transform) {
    const glm::dmat4 toWorld = transform * volume->indexToWorld;
    glm::dmat3 direction(toWorld);
    glm::dvec3 spacing;
    for (int axis = 0; axis < 3; ++axis) {
        spacing[axis] = glm::length(direction[axis]);
        direction[axis] /= spacing[axis];
    }
    vtkSmartPointer<vtkImageData> image = realValues(*volume);
    image->SetOrigin(glm::value_ptr(toWorld[3]));
    image->SetSpacing(glm::value_ptr(spacing));
    image->SetDirectionMatrix(glm::value_ptr(glm::transpose(direction)));
    return image;
}

vtkSmartPointer<vtkImageData> loadImageData(const std::filesystem::path& path,
                                            const ReadOptions& options,
                                            const LoadControl& control) {
    for (const Object& object : loadObjects(path, options, control)) {
        if (const auto* medium = std::get_if<Medium>(&object.content)) {
            return toImageData(medium->volume, object.transform);
        }
    }
    throw Error(path, "it holds no volume; loadModel opens surfaces");
}

} // namespace lamina::vtk
