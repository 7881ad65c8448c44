#pragma once

#include <lamina/camera.hpp>
#include <lamina/layer.hpp>
#include <lamina/mesh.hpp>
#include <lamina/read_options.hpp>
#include <lamina/volume_look.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace lamina {

enum class Lighting {
    /// Photos carry their own light; everything else is lit.
    Auto,
    On,
    Off,
};

/// A mesh and how it looks.
struct Surface {
    Mesh mesh;
    /// From the bottom up. If empty, each face shows its own texture.
    std::vector<Layer> layers = {};
    /// Takes the place of the file's material and vertex colours.
    std::optional<glm::vec4> color = {};
    float opacity = 1;
    Lighting lighting = Lighting::Auto;
    /// Combines the surface with the frame, after opaque surfaces and in the scene's order.
    std::optional<Blend> blend = {};
    /// The colour that the constant blend factors read.
    glm::vec4 blendColor{0};
    /// Points whose final alpha is lower are holes. Without `blend`, the others are solid.
    std::optional<float> alphaTest = {};
    /// Shows the bare shape, without layers, textures and colours.
    bool bare = false;
    /// Draws the edges of the triangles on the surface.
    bool wireframe = false;
};

enum class VolumeMode {
    /// Each sample glows and hides what is behind it.
    Composite,
    /// The highest or lowest value along the ray: with its colour and opacity, or as opaque grey
    /// if there is a window or the function is "auto".
    Mip,
    Minip,
    /// The mean along the ray, as opaque grey.
    Average,
    /// The shaded surface where the values cross `isoValue`.
    Iso,
    /// Nothing but the slice planes.
    Slices,
};

/// A volume and how it looks.
struct Medium {
    Volume volume;
    Classification classification = {};
    VolumeMode mode = VolumeMode::Composite;
    /// If not set, the value at which the transfer function first has half of its highest opacity.
    std::optional<double> isoValue = {};
    /// World planes (nx, ny, nz, d), with n·p = d, on which the volume is shown as a slice.
    std::vector<glm::dvec4> slicePlanes = {};
};

/// One of several scans in a file or folder.
struct Series {
    /// For `ReadOptions::series`.
    int number = 0;
    std::string description = {};
};

/// What else a file or folder holds.
struct Choices {
    /// The first is the default. May be empty if there is only one.
    std::vector<Series> series = {};
    std::size_t timePoints = 1;
};

/// Where an object came from.
struct Provenance {
    /// Empty for an object made in memory.
    std::filesystem::path file = {};
    ReadOptions options = {};
    /// Its place among the file's objects, and how many they are.
    std::size_t index = 0;
    std::size_t count = 1;
    /// Where the file itself put it.
    glm::dmat4 transform{1};
    Choices choices = {};
};

struct Object {
    std::variant<Surface, Medium> content;
    std::string name = {};
    /// Affine, from the object's coordinates to the world's.
    glm::dmat4 transform{1};
    bool visible = true;
    /// The up direction of the file's format, where it has one.
    std::optional<glm::dvec3> up = {};
    Provenance provenance = {};

    /// The box around the object in the world.
    Box bounds() const;
};

/// The distinct colour images of a file's objects, as `{n}` in a scene file numbers them: by the
/// number that ends their names if those run from 0, and otherwise in the order of first use.
std::vector<Image> numberedAtlases(std::span<const Object> objects);

enum class AntiAliasing { None, Auto };

/// How the samples of composited volumes are placed. Slicing needs OpenGL.
enum class Technique {
    Raycast,
    /// Slices that face the viewer, through a 3D texture.
    Slices3d,
    /// Stacks of 2D textures along the volume's axes.
    Slices2d,
};

inline constexpr std::size_t maxClipPlanes = 6;
inline constexpr std::size_t maxVolumes = 8;

/// The longest side of a picture.
inline constexpr int maxResolution = 16384;

/// Everything that decides a picture. It is plain data and cheap to copy: assets are shared.
struct Scene {
    std::vector<Object> objects = {};

    Camera camera = {};
    /// See `upDirection()`.
    std::optional<glm::dvec3> up = {};
    /// Degrees to the right of and above the eye from which surfaces are lit. If it is set,
    /// `Lighting::Auto` lights photos too.
    std::optional<glm::dvec2> light = {};

    /// Only what is inside this world box is drawn.
    std::optional<Box> crop = {};
    /// Up to six planes (nx, ny, nz, d). Each keeps the points p with n·p >= d.
    std::vector<glm::dvec4> clipPlanes = {};

    glm::ivec2 resolution{1024, 1024};
    glm::vec3 background{0.18F, 0.19F, 0.21F};
    /// Leaves the background clear.
    bool transparent = false;
    AntiAliasing antiAliasing = AntiAliasing::Auto;
    /// Ray samples per smallest voxel edge. If not set, each ray chooses. Above 1, no pixel is
    /// interpolated from the rays beside it.
    std::optional<double> samples = {};
    Technique technique = Technique::Raycast;

    /// The box around all visible objects.
    Box bounds() const;
    /// `up` if it is set; else +Z with a volume, an STL file or terrain; else +Y.
    glm::dvec3 upDirection() const;
};

} // namespace lamina
