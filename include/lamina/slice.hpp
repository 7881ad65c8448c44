#pragma once

#include <lamina/renderer.hpp>

// Flat views through a scene's volumes, in radiological convention.
namespace lamina {

/// Normals of the anatomical planes, in LPS.
inline constexpr glm::dvec3 axialPlane(0, 0, 1);
inline constexpr glm::dvec3 coronalPlane(0, 1, 0);
inline constexpr glm::dvec3 sagittalPlane(1, 0, 0);

struct Slice {
    /// Its sign does not matter: a plane is seen as the nearest anatomical one is.
    glm::dvec3 normal = axialPlane;
    /// A world point in the plane; by default the middle of the first volume.
    std::optional<glm::dvec3> at = {};
    /// Above 0, a slab: its highest or lowest values for a volume in that mode, else their mean.
    double thickness = 0;
    /// Orientation letters and a scale bar.
    bool annotations = true;
};

/// Where the picture of a slice lies in the world.
struct SliceFrame {
    glm::ivec2 size{0};
    /// The middle of the picture, and unit vectors along it.
    glm::dvec3 center{0};
    glm::dvec3 right{1, 0, 0};
    glm::dvec3 down{0, 1, 0};
    double pixelSize = 1;

    /// (0.5, 0.5) is the centre of the top left pixel.
    glm::dvec3 worldAt(glm::dvec2 pixel) const;
    glm::dvec2 pixelOf(const glm::dvec3& world) const;
};

/// The volumes fill the scene's resolution. The camera's zoom closes in on `Slice::at`.
SliceFrame sliceFrame(const Scene& scene, const Slice& slice);

/// The first volume is opaque, later ones are fused on top, and surfaces are outlined.
Picture renderSlice(Renderer& renderer, const Scene& scene, const Slice& slice,
                    const std::stop_token& stop = {});

/// The axial, coronal and sagittal views through `slice.at`, sharing one picture.
Picture renderThreeSlices(Renderer& renderer, const Scene& scene, const Slice& slice,
                          const std::stop_token& stop = {});

} // namespace lamina
