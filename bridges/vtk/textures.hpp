#pragma once

#include <lamina/mesh.hpp>

#include <vtkSmartPointer.h>
#include <vtkTexture.h>

#include <map>
#include <tuple>

namespace lamina::vtk {

/// Makes one vtkTexture for all the materials that look the same.
class Textures {
public:
    /// The colour map, with the alpha map and the cutoff worked into it. The material must have one
    /// of the two maps.
    vtkTexture* of(const Material& material);

private:
    using Key =
        std::tuple<const void*, const void*, bool, std::optional<float>, Wrap, Wrap, Filter>;
    std::map<Key, vtkSmartPointer<vtkTexture>> made_;
};

} // namespace lamina::vtk
