#pragma once

#include "prepare/assets.hpp"
#include "prepare/blend_weights.hpp"

#include <glm/mat4x3.hpp>

namespace lamina::prepare {

/// How a texel's channels become a layer's texture argument.
enum class Channels { Rgba, GreyAsAlpha, RedAsGrey };

/// Where a stage gets its texture argument from: an image, a volume or, with neither, nowhere.
struct Lookup {
    std::shared_ptr<PreparedImage> image = {};
    std::shared_ptr<PreparedVolume> volume = {};
    std::shared_ptr<const TransferTable> table = {};

    /// The UV set that `mapping` reads as (u, v, 0, 1). Without one it reads (position, 1).
    std::optional<int> uvSet = {};
    /// Gives (u, v, 1) times any factor for an image, and the voxel index for a volume.
    glm::mat4x3 mapping{1};
    /// If set, only faces turned to this point of the mesh's space get the image.
    std::optional<glm::vec3> projector = {};

    Wrap wrapU = Wrap::Repeat;
    Wrap wrapV = Wrap::Repeat;
    Filter filter = Filter::Linear;
    Channels channels = Channels::Rgba;
};

/// A layer as it applies to the faces of one material.
struct Stage : Combiners {
    Lookup lookup = {};
    glm::vec4 constant{0};
    float strength = 1;
    /// Whether it reads `Source::Light`.
    bool usesTangents = false;

    bool reads(Source source) const;
};

enum class Pass { Opaque, Blended, Translucent };

/// All that decides the colour of some faces. Both back ends follow it.
struct Paint {
    /// Multiplies the vertex colours, if those are used.
    glm::vec4 color{1};
    bool vertexColors = false;
    bool vertexAlpha = false;
    bool lit = false;
    std::optional<Lookup> normalMap;
    float normalScale = 1;
    std::vector<Stage> stages;

    std::optional<float> alphaTest;
    /// The stack's alpha counts as 1 once it has been tested.
    bool solid = false;
    float opacity = 1;
    bool wireframe = false;

    Pass pass = Pass::Opaque;
    /// In the blended pass. Without it the surface is laid over the frame by its alpha.
    std::optional<BlendEquation> blend;

    bool reads(Source source) const;
    bool needsNormals() const { return lit || reads(Source::Light); }
    /// Those of the normal map and the stages that have an image or a volume.
    std::vector<const Lookup*> lookups() const;
};

struct PaintRequest {
    const Surface& surface;
    const PreparedMesh& mesh;
    /// From the mesh's stored positions to the world.
    glm::dmat4 toWorld;
    /// The scene has a light of its own, which is meant for photos too.
    bool rakingLight;
    /// Where the scene has put each volume that it shows.
    const std::unordered_map<const void*, glm::dmat4>& volumePlaces;
    /// The place of each colour image among `Mesh::atlases()`.
    const std::unordered_map<const void*, std::size_t>& atlasNumbers;
};

Paint makePaint(const PaintRequest& request, const Material& material, Assets& assets);

} // namespace lamina::prepare
