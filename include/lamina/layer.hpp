#pragma once

#include <lamina/camera.hpp>
#include <lamina/mesh.hpp>
#include <lamina/volume_look.hpp>

#include <array>
#include <filesystem>
#include <optional>
#include <variant>
#include <vector>

namespace lamina {

/// OpenGL 1.3's texture environment modes, for RGBA images.
enum class LayerMode { Replace, Modulate, Add, Decal, Blend };

/// OpenGL 1.3's combiner functions. The two dot products are for colour only.
enum class Operation {
    Replace,
    Modulate,
    Add,
    AddSigned,
    Subtract,
    Interpolate,
    Dot3Rgb,
    Dot3Rgba
};

/// How many arguments `operation` reads.
int argumentCount(Operation operation);

enum class Source {
    Texture,
    /// The result of the layer below; `Primary` for the first.
    Previous,
    /// The object's or vertex's colour after lighting.
    Primary,
    Constant,
    /// What is already drawn behind the object.
    Backdrop,
    /// The direction to the light in the layer's tangent space, packed into 0..1.
    Light,
    /// The same in the mesh's own coordinates.
    ObjectLight,
};

struct Argument {
    Source source = Source::Previous;
    /// Read alpha in place of colour. An alpha combiner always does.
    bool alpha = false;
    /// Take one minus the value.
    bool invert = false;

    bool operator==(const Argument&) const = default;
};

/// One half of a layer: colour or alpha. The default passes the layer below on.
struct Combiner {
    Operation operation = Operation::Replace;
    std::array<Argument, 3> arguments = {};
    /// 1, 2 or 4. The scaled result is clamped to 0..1.
    int scale = 1;

    bool operator==(const Combiner&) const = default;
};

struct Combiners {
    Combiner rgb = {};
    Combiner alpha = {};
};

Combiners combinersOf(LayerMode mode);

/// Lays an image on the plane through `origin`, its bottom left corner, with `u` along its
/// bottom edge and `v` along its left edge, and casts it along the plane's normal.
struct PlaneProjection {
    glm::dvec3 origin{0};
    glm::dvec3 u{1, 0, 0};
    glm::dvec3 v{0, 1, 0};
};

/// Casts an image as a slide projector does, on the faces that are turned to it.
struct CameraProjection {
    glm::dvec3 position{0, 0, 1};
    glm::dvec3 focalPoint{0};
    glm::dvec3 viewUp{0, 1, 0};
    /// Vertical, in degrees. The image's shape gives the horizontal one.
    double viewAngle = 30;
};

/// In the mesh's own coordinates, so that the image moves with its object.
using Projection = std::variant<PlaneProjection, CameraProjection>;

/// Paints the values of a volume where the surface lies in the world.
struct VolumePaint {
    Volume volume;
    Classification classification = {};
    /// The file of the volume, if it has one.
    std::filesystem::path path = {};
};

/// One step in the colouring of a surface.
struct Layer {
    /// None: each face's own texture. One: it serves all faces.
    /// More: one for each of `Mesh::atlases()`.
    std::vector<Image> images = {};
    std::variant<LayerMode, Combiners> combine = LayerMode::Modulate;
    glm::vec4 constant{0};
    /// If not set, the layer is sampled as the file says for a face's own texture. Images
    /// repeat over UV set 0, and projected ones end at their border.
    std::optional<Sampling> sampling = {};
    /// Takes the place of the UV set.
    std::optional<Projection> projection = {};
    /// Reads a grey mask as the alpha of a white image.
    bool asAlpha = false;
    /// Takes the place of `images`.
    std::optional<VolumePaint> volume = {};
    /// Fades the result towards that of the layers below: 0 leaves theirs as it is.
    float strength = 1;
};

/// The factors of `glBlendFunc`.
enum class BlendFactor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    DstColor,
    OneMinusDstColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstAlpha,
    OneMinusDstAlpha,
    ConstantColor,
    OneMinusConstantColor,
    ConstantAlpha,
    OneMinusConstantAlpha,
    SrcAlphaSaturate,
};

struct Blend {
    BlendFactor source = BlendFactor::SrcAlpha;
    BlendFactor destination = BlendFactor::OneMinusSrcAlpha;
};

} // namespace lamina
