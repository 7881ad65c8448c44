#include "prepare/paint.hpp"

#include <lamina/error.hpp>

#include <glm/gtc/matrix_access.hpp>
#include <glm/gtc/matrix_transform.hpp>

#include <algorithm>
#include <cmath>
#include <format>

namespace lamina::prepare {
namespace {

constexpr glm::vec3 plainColor(0.82F, 0.81F, 0.78F);
constexpr Combiner timesTexture{Operation::Modulate,
                                {Argument{Source::Previous}, Argument{Source::Texture}}};

std::span<const Argument> argumentsOf(const Combiner& combiner) {
    return std::span(combiner.arguments)
        .first(static_cast<std::size_t>(argumentCount(combiner.operation)));
}

glm::dmat4x3 projectionMatrix(const PlaneProjection& plane, double /*aspect*/) {
    const glm::dmat3 toPlane =
        glm::inverse(glm::dmat3(plane.u, plane.v, glm::cross(plane.u, plane.v)));
    glm::dmat4x3 matrix(toPlane[0], toPlane[1], toPlane[2], toPlane * -plane.origin);
    return glm::row(matrix, 2, {0, 0, 0, 1});
}

glm::dmat4x3 projectionMatrix(const CameraProjection& camera, double aspect) {
    const double scale = 0.5 / std::tan(glm::radians(camera.viewAngle) / 2);
    const glm::dmat4x3 toImage({scale / aspect, 0, 0}, {0, scale, 0}, {-0.5, -0.5, -1}, {0, 0, 0});
    return toImage * glm::lookAt(camera.position, camera.focalPoint, camera.viewUp);
}

class PaintMaker {
public:
    PaintMaker(const PaintRequest& request, const Material& material, Assets& assets)
        : request_(&request), surface_(&request.surface), mesh_(&*request.mesh.mesh),
          material_(&material), assets_(&assets) {}

    Paint make() {
        if (!surface_->bare) {
            for (const Layer& layer :
                 surface_->layers.empty() ? std::vector<Layer>(1) : surface_->layers) {
                addLayer(layer);
            }
        }
        chooseLightAndColor();
        if (!surface_->bare) {
            addOwnMaps();
        }
        choosePass();
        return std::move(paint_);
    }

private:
    bool hasUvs(int set) const {
        return set >= 0 && set < std::ssize(mesh_->uvSets) && !mesh_->uvSets[set].values.empty();
    }

    Lookup imageLookup(const Image& image, const Sampling& sampling) const {
        const glm::mat3& m = sampling.uvTransform;
        return {.image = assets_->of(image),
                .uvSet = sampling.uvSet,
                .mapping = {m[0], m[1], glm::vec3(0), m[2]},
                .wrapU = sampling.wrapU,
                .wrapV = sampling.wrapV,
                .filter = sampling.filter};
    }

    std::optional<Lookup> ownLookup(const std::optional<Texture>& map) const {
        return map && hasUvs(map->sampling.uvSet)
                   ? std::optional(imageLookup(map->image, map->sampling))
                   : std::nullopt;
    }

    Lookup projectedLookup(const Image& image, const Layer& layer) const {
        const Sampling sampling =
            layer.sampling.value_or(Sampling{.wrapU = Wrap::Border, .wrapV = Wrap::Border});
        const double aspect = static_cast<double>(image.size().x) / image.size().y;
        const auto matrix = std::visit([&](const auto& p) { return projectionMatrix(p, aspect); },
                                       *layer.projection);
        if (!std::isfinite(glm::length(matrix * glm::dvec4(1)))) {
            throw Error("a layer's projection has directions that are zero or parallel");
        }
        Lookup lookup = imageLookup(image, sampling);
        lookup.uvSet.reset();
        lookup.mapping = glm::dmat3(sampling.uvTransform) * matrix *
                         glm::translate(glm::dmat4(1), mesh_->origin);
        if (const auto* camera = std::get_if<CameraProjection>(&*layer.projection)) {
            lookup.projector = camera->position - mesh_->origin;
        }
        return lookup;
    }

    Lookup volumeLookup(const VolumePaint& source) const {
        const auto volume = assets_->of(source.volume);
        const auto place = request_->volumePlaces.find(source.volume.identity());
        const glm::dmat4 placed =
            place == request_->volumePlaces.end() ? glm::dmat4(1) : place->second;
        return {.volume = volume,
                .table = volume->look({source.classification, true}).table,
                .mapping = glm::dmat4x3(glm::inverse(placed * source.volume->indexToWorld) *
                                        request_->toWorld)};
    }

    /// Nothing where these faces have no image for the layer.
    std::optional<Lookup> layerLookup(const Layer& layer) const {
        if (layer.volume) {
            return volumeLookup(*layer.volume);
        }
        const auto& own = material_->colorMap;
        if (layer.images.size() != 1 && !own) {
            return std::nullopt;
        }
        const std::size_t atlas =
            layer.images.size() > 1 ? request_->atlasNumbers.at(own->image.identity()) : 0;
        if (atlas > 0 && atlas >= layer.images.size()) {
            throw Error(std::format("a layer has {} images for a mesh with more atlases",
                                    layer.images.size()));
        }
        const Image& image = layer.images.empty() ? own->image : layer.images[atlas];
        if (layer.projection) {
            return projectedLookup(image, layer);
        }
        if (layer.images.empty() && !layer.sampling) {
            return ownLookup(own);
        }
        const Sampling sampling = layer.sampling.value_or(Sampling());
        if (!hasUvs(sampling.uvSet)) {
            throw Error(std::format("a layer needs UV set {}, which its mesh does not have",
                                    sampling.uvSet));
        }
        return imageLookup(image, sampling);
    }

    void addLayer(const Layer& layer) {
        const auto* mode = std::get_if<LayerMode>(&layer.combine);
        Stage stage{mode != nullptr ? combinersOf(*mode) : std::get<Combiners>(layer.combine),
                    {},
                    layer.constant,
                    layer.strength};
        if (stage.alpha.operation == Operation::Dot3Rgb ||
            stage.alpha.operation == Operation::Dot3Rgba) {
            throw Error("the dot3 operations combine colour, not alpha");
        }
        stage.usesTangents = stage.reads(Source::Light);
        if (stage.reads(Source::Texture) || stage.usesTangents) {
            // A layer without its image is passed over, as a disabled unit is in OpenGL.
            const auto lookup = layerLookup(layer);
            if (!lookup) {
                return;
            }
            stage.lookup = *lookup;
            stage.lookup.channels = layer.asAlpha ? Channels::GreyAsAlpha : Channels::Rgba;
            const bool showsImage =
                std::ranges::contains(argumentsOf(stage.rgb), Argument{Source::Texture});
            const bool covers = stage.rgb.operation == Operation::Replace ||
                                stage.rgb.operation == Operation::Modulate;
            const bool own = layer.images.empty() && !layer.volume;
            photo_ = photo_ ||
                     (showsImage && !layer.asAlpha && (own || (covers && paint_.stages.empty())));
        }
        paint_.stages.push_back(std::move(stage));
    }

    void chooseLightAndColor() {
        const bool textured = photo_ || (material_->colorMap && !surface_->bare);
        const bool colored = !mesh_->colors.values.empty() && !surface_->bare && !surface_->color;
        // A photo is shown untinted, but a stack that someone wrote may read the vertex colours.
        paint_.vertexColors =
            colored && (!textured || (!surface_->layers.empty() && !material_->colorMap));
        paint_.vertexAlpha = paint_.vertexColors && !request_->mesh.opaqueColors;
        const bool ownLight = textured || (paint_.vertexColors && request_->mesh.photoColors) ||
                              (material_->unlit && !surface_->bare);
        paint_.lit = surface_->lighting == Lighting::Auto ? !ownLight || request_->rakingLight
                                                          : surface_->lighting == Lighting::On;

        const glm::vec3 own = surface_->bare ? plainColor : material_->color.value_or(plainColor);
        paint_.color = surface_->color.value_or(
            glm::vec4(textured || paint_.vertexColors ? glm::vec3(1) : own, 1));
    }

    void addOwnMaps() {
        if (paint_.lit && !mesh_->isPointCloud()) {
            paint_.normalMap = ownLookup(material_->normalMap);
            paint_.normalScale = material_->normalScale;
            if (auto occlusion = ownLookup(material_->occlusionMap)) {
                occlusion->channels = Channels::RedAsGrey;
                paint_.stages.push_back({{timesTexture, {}}, *occlusion});
            }
        }
        if (auto mask = ownLookup(material_->alphaMap)) {
            mask->channels = mask->image->image.opaque() ? Channels::GreyAsAlpha : Channels::Rgba;
            paint_.stages.push_back({{{}, timesTexture}, *mask});
        }
    }

    /// Whether the stack's final alpha is certain to be 1.
    bool alphaIsOne() const {
        const bool primary = paint_.color.a >= 1 && !paint_.vertexAlpha;
        bool previous = primary;
        for (const Stage& stage : paint_.stages) {
            const Lookup& lookup = stage.lookup;
            const auto isOne = [&](const Argument& argument) {
                switch (argument.source) {
                case Source::Texture:
                    return lookup.image && lookup.image->image.opaque() &&
                           lookup.channels != Channels::GreyAsAlpha &&
                           lookup.wrapU != Wrap::Border && lookup.wrapV != Wrap::Border &&
                           !lookup.projector && !argument.invert;
                case Source::Previous: return previous && !argument.invert;
                case Source::Primary: return primary && !argument.invert;
                case Source::Constant: return stage.constant.a == (argument.invert ? 0.0F : 1.0F);
                default: return false;
                }
            };
            const auto terms = argumentsOf(stage.alpha);
            previous =
                (previous || stage.strength >= 1) && stage.rgb.operation != Operation::Dot3Rgba &&
                stage.alpha.operation != Operation::Subtract &&
                std::ranges::all_of(terms.first(std::min<std::size_t>(terms.size(), 2)), isOne);
        }
        return previous;
    }

    void choosePass() {
        const bool ownAlpha = surface_->layers.empty() && !surface_->color;
        const auto ownCutoff = surface_->bare ? std::nullopt : material_->alphaCutoff;
        paint_.alphaTest = surface_->alphaTest ? surface_->alphaTest : ownCutoff;
        paint_.solid = !surface_->blend && (paint_.alphaTest || (ownAlpha && !material_->useAlpha));
        if (ownCutoff && !surface_->alphaTest) {
            paint_.color.a *= material_->opacity;
        }
        const bool ownOpacity =
            material_->useAlpha && !ownCutoff && !surface_->bare && !surface_->color;
        paint_.opacity = surface_->opacity * (ownOpacity ? material_->opacity : 1);
        paint_.wireframe = surface_->wireframe && !mesh_->isPointCloud();
        if (const auto& blend = surface_->blend) {
            paint_.blend = {{blend->source, surface_->blendColor},
                            {blend->destination, surface_->blendColor}};
        }
        if (surface_->blend || paint_.reads(Source::Backdrop)) {
            paint_.pass = Pass::Blended;
        } else if (paint_.opacity < 1 || !(paint_.solid || alphaIsOne())) {
            paint_.pass = Pass::Translucent;
        }
    }

    const PaintRequest* request_;
    const Surface* surface_;
    const MeshData* mesh_;
    const Material* material_;
    Assets* assets_;
    Paint paint_;
    /// Whether an image gives the faces their colour.
    bool photo_ = false;
};

} // namespace

bool Stage::reads(Source source) const {
    const auto in = [&](const Combiner& combiner) {
        return std::ranges::contains(argumentsOf(combiner), source, &Argument::source);
    };
    return in(rgb) || in(alpha);
}

bool Paint::reads(Source source) const {
    return std::ranges::any_of(stages, [&](const Stage& stage) { return stage.reads(source); });
}

std::vector<const Lookup*> Paint::lookups() const {
    std::vector<const Lookup*> all;
    if (normalMap) {
        all.push_back(&*normalMap);
    }
    for (const Stage& stage : stages) {
        if (stage.lookup.image || stage.lookup.volume) {
            all.push_back(&stage.lookup);
        }
    }
    return all;
}

Paint makePaint(const PaintRequest& request, const Material& material, Assets& assets) {
    return PaintMaker(request, material, assets).make();
}

} // namespace lamina::prepare
