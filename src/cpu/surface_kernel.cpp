#include "cpu/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/surface_kernel.cpp"
#include <hwy/foreach_target.h>

#include "cpu/shaders-inl.hpp"
#include "cpu/texels-inl.hpp"
#include "cpu/voxels-inl.hpp"

#include <utility>

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {
namespace {

/// A value at the pixels, and how it changes to the next pixel across and down.
struct Varying {
    Real3 value;
    Real3 dx;
    Real3 dy;
};

using Corners = std::array<Int, 3>;

LEAF Real3 weighted(const std::array<Real3, 3>& corners, const Real3& weights) {
    return corners[0] * weights.x + corners[1] * weights.y + corners[2] * weights.z;
}

/// The perspective-correct weights of a triangle's corners at the pixels.
LEAF Varying cornerWeights(const glm::mat4& toClip, const std::array<Real3, 3>& positions,
                           const Real3& pixel) {
    const Real3 w(rowTimes(toClip, 3, positions[0], toClip[3][3]),
                  rowTimes(toClip, 3, positions[1], toClip[3][3]),
                  rowTimes(toClip, 3, positions[2], toClip[3][3]));
    const std::array clip{transformPoint(toClip, positions[0]),
                          transformPoint(toClip, positions[1]),
                          transformPoint(toClip, positions[2])};
    // Relative to the pixel, and scaled to be near 1 whatever the scene's unit is.
    const Real scale = 1.0F / (abs(w.x) + abs(w.y) + abs(w.z));
    const Real3 x = (Real3(clip[0].x, clip[1].x, clip[2].x) - w * pixel.x) * scale;
    const Real3 y = (Real3(clip[0].y, clip[1].y, clip[2].y) - w * pixel.y) * scale;
    const Real3 one(1.0F);
    const Real3 areas = cross(x, y);
    const Real perArea = perUnit(dot(areas, one));
    const Real3 weights = areas * perArea;
    const Real3 dx = cross(y, w * scale) * perArea;
    const Real3 dy = cross(w * scale, x) * perArea;
    // Snapping can give a pixel to a triangle that it just misses.
    const Real3 inside = saturate(weights) + Real3(1e-20F);
    return {inside / dot(inside, one), dx - weights * dot(dx, one), dy - weights * dot(dy, one)};
}

/// Shades the primitives of one draw.
class Shader {
public:
    Shader(const SurfaceJob& job, const SurfaceJob::Item& item, const Int& primitive,
           const Real3& pixel, Mask live)
        : job_(&job), uniforms_(&item.uniforms), paint_(&item.draw->paint),
          prepared_(item.draw->mesh.get()), mesh_(&*prepared_->mesh), primitive_(primitive),
          live_(live) {
        vertices_ = mesh_->isPointCloud() ? Corners{primitive, primitive, primitive}
                                          : cornersIn(mesh_->triangles);
        positions_ = gatherCorners(mesh_->positions, vertices_);
        weights_ = mesh_->isPointCloud() ? Varying{{1.0F, 0.0F, 0.0F}, Real3(0.0F), Real3(0.0F)}
                                         : cornerWeights(uniforms_->toClip, positions_, pixel);
    }

    Color shade(const Color& backdrop) {
        Sources sources{};
        const Color primary = sources[index(Source::Primary)] = sources[index(Source::Previous)] =
            primaryColor();
        sources[index(Source::Backdrop)] = backdrop;
        sources[index(Source::ObjectLight)] = packedDirection(uniforms_->objectLight);
        Color color = primary;
        for (const prepare::Stage& stage : paint_->stages) {
            const Color full = apply(stage, sources);
            color = sources[index(Source::Previous)] =
                stage.strength < 1
                    ? plus(scaled(color, 1 - stage.strength), scaled(full, stage.strength))
                    : full;
        }
        const Mask passes = color.a >= paint_->alphaTest.value_or(-1);
        color.a = (paint_->solid ? 1.0F : color.a) * paint_->opacity;
        if (paint_->wireframe) {
            color = withWire(color, weights_.value, weights_.dx, weights_.dy);
        }
        return {color.rgb, select(passes, color.a, -1.0F)};
    }

private:
    struct Sources {
        Sources() {} // NOLINT(modernize-use-equals-default): leaves the vectors uninitialised
        Color& operator[](std::size_t i) { return colors[i]; }
        const Color& operator[](std::size_t i) const { return colors[i]; }
        std::array<Color, 7> colors;
    };

    static std::size_t index(Source source) { return std::to_underlying(source); }

    LEAF Corners cornersIn(const Array<glm::uvec3>& corners) const {
        return gatherEntries<glm::uvec3>(corners, primitive_);
    }

    template <class T> LEAF Corners cornersOf(const Attribute<T>& attribute) const {
        return attribute.corners.empty() || attribute.corners.data() == mesh_->triangles.data()
                   ? vertices_
                   : cornersIn(attribute.corners);
    }

    template <class T>
    static LEAF std::array<Real3, 3> gatherCorners(const Array<T>& values, const Corners& at) {
        return {gather(values, at[0]), gather(values, at[1]), gather(values, at[2])};
    }

    /// Differences from the first corner keep the changes exact where the values are large.
    LEAF Varying interpolate(const std::array<Real3, 3>& corners) const {
        const Real3 toSecond = corners[1] - corners[0];
        const Real3 toThird = corners[2] - corners[0];
        return {corners[0] + toSecond * weights_.value.y + toThird * weights_.value.z,
                toSecond * weights_.dx.y + toThird * weights_.dx.z,
                toSecond * weights_.dy.y + toThird * weights_.dy.z};
    }

    const Varying& uvs(int set) {
        if (set != loadedUvSet_) {
            const Attribute<glm::vec2>& attribute = mesh_->uvSets[set];
            uvs_ = interpolate(gatherCorners(attribute.values, cornersOf(attribute)));
            loadedUvSet_ = set;
        }
        return uvs_;
    }

    /// Finds the position, face and normal, in view space, when something first needs them.
    void requireGeometry() {
        if (std::exchange(hasGeometry_, true)) {
            return;
        }
        const Varying local = interpolate(positions_);
        view_ = {transformPoint(uniforms_->toView, local.value),
                 transformVector(uniforms_->toView, local.dx),
                 transformVector(uniforms_->toView, local.dy)};
        face_ = faceNormal(view_.dx, view_.dy);
        Real3 own(0.0F);
        if (const Attribute<glm::vec3>& normals = prepared_->normals; !normals.values.empty()) {
            std::array<Real3, 3> corners = gatherCorners(normals.values, cornersOf(normals));
            for (Real3& corner : corners) {
                corner = unit(transformVector(uniforms_->normalToView, corner));
            }
            own = weighted(corners, weights_.value);
        }
        normal_ = mesh_->isPointCloud()
                      ? pointNormal(own, mulAdd(view_.value.z, uniforms_->depthCue.x,
                                                uniforms_->depthCue.y))
                      : shadingNormal(own, face_);
    }

    LEAF Color primaryColor() {
        Color color = colorOf(paint_->color);
        if (paint_->vertexColors) {
            const Corners at = cornersOf(mesh_->colors);
            const void* values = mesh_->colors.values.data();
            const Real3 share = weights_.value * (1.0F / 255);
            const Color own = plus(scaled(unpack(gatherWords(values, at[0])), share.x),
                                   plus(scaled(unpack(gatherWords(values, at[1])), share.y),
                                        scaled(unpack(gatherWords(values, at[2])), share.z)));
            color = {color.rgb * own.rgb, paint_->vertexAlpha ? color.a * own.a : color.a};
        }
        if (paint_->lit) {
            requireGeometry();
            Real3 normal = normal_;
            if (paint_->normalMap) {
                const Real3 texel = fetch(*paint_->normalMap).rgb;
                normal = mappedNormal(texel, paint_->normalScale, tangents(), normal_);
            }
            color.rgb = color.rgb * lighting(normal, job_->light);
        }
        return color;
    }

    /// Those of the coordinates that were looked up last.
    LEAF Tangents tangents() const { return tangentsOf(normal_, view_.dx, view_.dy, uvDx_, uvDy_); }

    HWY_NOINLINE Color fetchVolume(const prepare::Lookup& lookup, const Real3& at) const {
        const Volume& volume = lookup.volume->volume;
        Real3 position = at;
        Real place;
        samplePlaces(*volume, *lookup.table, {&position, 1}, &place);
        Color texel = pointAt(*lookup.table, place);
        if (volume->type == VoxelType::Rgb8) {
            sampleColors(*volume, {&at, 1}, &texel.rgb);
        }
        const Box box = volume.indexBounds();
        const Real inside = withinVolume(at, glm::vec3(box.low), glm::vec3(box.high));
        return scaled(texel, select(isNumber(place), inside, 0.0F));
    }

    Color fetch(const prepare::Lookup& lookup) {
        const Varying source = lookup.uvSet ? uvs(*lookup.uvSet) : interpolate(positions_);
        const Real3 at = transformPoint(lookup.mapping, source.value);
        if (lookup.volume) {
            return fetchVolume(lookup, at);
        }
        const Real3 dx = transformVector(lookup.mapping, source.dx);
        const Real3 dy = transformVector(lookup.mapping, source.dy);
        const Real perW = 1.0F / at.z;
        const Real2 uv{at.x * perW, at.y * perW};
        uvDx_ = {(dx.x - uv.x * dx.z) * perW, (dx.y - uv.y * dx.z) * perW};
        uvDy_ = {(dy.x - uv.x * dy.z) * perW, (dy.y - uv.y * dy.z) * perW};
        Color texel = sampleImage(lookup, uv, uvDx_, uvDy_, job_->levelBias, live_);
        if (lookup.wrapU == Wrap::Border) {
            texel = scaled(texel, withinImage(uv.x));
        }
        if (lookup.wrapV == Wrap::Border) {
            texel = scaled(texel, withinImage(uv.y));
        }
        if (lookup.projector) {
            requireGeometry();
            texel =
                scaled(texel, reachedBy(Real3(uniforms_->toView * glm::vec4(*lookup.projector, 1)) -
                                            view_.value,
                                        face_, at.z));
        }
        if (lookup.channels != prepare::Channels::Rgba) {
            texel = lookup.channels == prepare::Channels::GreyAsAlpha ? greyAsAlpha(texel)
                                                                      : redAsGrey(texel);
        }
        return texel;
    }

    template <bool ForAlpha>
    static LEAF Real3 argument(const Combiner& combiner, std::size_t i, const Sources& sources) {
        const Argument& which = combiner.arguments[i];
        const Color& source = sources[index(which.source)];
        const Real3 value = ForAlpha || which.alpha ? Real3(source.a) : source.rgb;
        return which.invert ? inverted(value) : value;
    }

    template <bool ForAlpha>
    static LEAF Real3 combine(const Combiner& combiner, const Sources& sources) {
        const Real3 a0 = argument<ForAlpha>(combiner, 0, sources);
        if (combiner.operation == Operation::Replace) {
            return opReplace(a0);
        }
        const Real3 a1 = argument<ForAlpha>(combiner, 1, sources);
        switch (combiner.operation) {
        case Operation::Modulate: return opModulate(a0, a1);
        case Operation::Add: return opAdd(a0, a1);
        case Operation::AddSigned: return opAddSigned(a0, a1);
        case Operation::Subtract: return opSubtract(a0, a1);
        case Operation::Interpolate:
            return opInterpolate(a0, a1, argument<ForAlpha>(combiner, 2, sources));
        default: return opDot3(a0, a1);
        }
    }

    LEAF Color apply(const prepare::Stage& stage, Sources& sources) {
        sources[index(Source::Constant)] = colorOf(stage.constant);
        if (stage.lookup.image || stage.lookup.volume) {
            sources[index(Source::Texture)] = fetch(stage.lookup);
        }
        if (stage.usesTangents) {
            requireGeometry();
            sources[index(Source::Light)] =
                packedDirection(inTangentSpace(job_->light, tangents(), normal_));
        }
        const Real3 rgb = combine<false>(stage.rgb, sources);
        const Real3 alpha =
            stage.rgb.operation == Operation::Dot3Rgba ? rgb : combine<true>(stage.alpha, sources);
        return {stageResult(rgb, static_cast<float>(stage.rgb.scale)),
                stageResult(alpha, static_cast<float>(stage.alpha.scale)).x};
    }

    const SurfaceJob* job_;
    const prepare::SurfaceUniforms* uniforms_;
    const prepare::Paint* paint_;
    const prepare::PreparedMesh* prepared_;
    const MeshData* mesh_;
    int loadedUvSet_ = -1;
    bool hasGeometry_ = false;
    Int primitive_;
    Mask live_;
    Corners vertices_;
    std::array<Real3, 3> positions_;
    Varying weights_;
    Varying uvs_;
    Varying view_;
    Real3 face_;
    Real3 normal_;
    Real2 uvDx_{1.0F, 0.0F};
    Real2 uvDy_{0.0F, -1.0F};
};

} // namespace

Color shadeSurfaces(const SurfaceJob& job, const Int& ids, const Real3& pixel,
                    const Color& backdrop) {
    static_assert(prepare::clusterSize == 1 << 7);
    Color result = colorOf(glm::vec4(0));
    Mask pending = ids > 0;
    if (!any(pending)) {
        return result;
    }
    const Int number = max(ids - 1, 0);
    const auto entry = gatherEntries<SurfaceJob::Entry>(job.entries, shiftRight<7>(number));
    const Int items = entry[0];
    const Int primitives = entry[1] + (number & 127);
    while (any(pending)) {
        const int item = firstOf(items, pending);
        const Mask live = pending & (items == item);
        // The other lanes repeat a primitive of this draw, so that all reads stay within its
        // arrays.
        const Int primitive = select(live, primitives, firstOf(primitives, live));
        result = select(live, Shader(job, job.items[item], primitive, pixel, live).shade(backdrop),
                        result);
        pending &= !live;
    }
    return result;
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
