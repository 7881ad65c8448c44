#if defined(LAMINA_CPU_VOLUME_RAY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_VOLUME_RAY_INL
#undef LAMINA_CPU_VOLUME_RAY_INL
#else
#define LAMINA_CPU_VOLUME_RAY_INL
#endif

#include "cpu/shaders-inl.hpp"
#include "cpu/voxels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

constexpr float endless = 1e30F;

/// The rays through some pixels.
struct Rays {
    Real x, y;
    /// Their z in view space for each unit of distance.
    Real depthPerLength;

    LEAF Real3 pixel() const { return {x, y, 1.0F}; }

    /// Their places, row by row, in a tile whose rays go through every 2^level-th pixel.
    LEAF Int inTile(int level) const {
        const auto along = [&](Real pixel) HWY_ATTR {
            return Int(hn::ShiftRightSame(wholeOf(pixel - 0.5F).v, level)) & (tileSide - 1);
        };
        return along(y) * tileSide + along(x);
    }
};

/// Rays within one volume. Their parameter is the distance from the near plane. This is cheap to
/// make: what a caller does not use is optimised away.
class VolumeRay {
public:
    LEAF VolumeRay(const VolumeJob& job, const Rays& rays)
        : job_(&job), origin_(transformVector(job.uniforms.origins, rays.pixel())),
          direction_(transformVector(job.uniforms.directions, rays.pixel()) * rays.depthPerLength),
          perDirection_(perUnit(direction_.x), perUnit(direction_.y), perUnit(direction_.z)) {}

    LEAF Span span() const {
        return spanInBox(job_->uniforms.low, job_->uniforms.high, origin_, perDirection_);
    }

    LEAF Real3 at(Real t) const {
        return {mulAdd(direction_.x, t, origin_.x), mulAdd(direction_.y, t, origin_.y),
                mulAdd(direction_.z, t, origin_.z)};
    }

    /// How far the skip map shows the way from `t` on to be empty; `t` itself where it does not.
    LEAF Real leap(Real t) const {
        const prepare::SkipMap& map = *job_->draw->skipMap;
        const Real3 inCells = at(t) * (1.0F / prepare::cellSize);
        const Int entry =
            gatherBytes(map.entries.data(), shiftLeft<1>(cellIndex(floor(inCells), map.size)));
        return leapFrom(t, inCells, Real(byteOf<0>(entry)), Real(byteOf<1>(entry)),
                        float{prepare::cellSize}, origin_, perDirection_);
    }

    LEAF Real3 cellAt(Real t, float width) const { return floor(at(t) * (1 / width)); }

    static LEAF Int cellIndex(const Real3& cell, glm::ivec3 size) {
        return (clamp(wholeOf(cell.z), 0, size.z - 1) * size.y +
                clamp(wholeOf(cell.y), 0, size.y - 1)) *
                   size.x +
               clamp(wholeOf(cell.x), 0, size.x - 1);
    }

    LEAF Real exitOf(const Real3& cell, float width) const {
        return cellExit(cell, 1.0F, width, origin_, perDirection_);
    }

private:
    const VolumeJob* job_;
    Real3 origin_;
    Real3 direction_;
    Real3 perDirection_;
};

/// The gradient in view space, in bins across a voxel. It is zero beside NaN.
LEAF Real3 viewGradient(const VolumeJob& job, const Real3& differences) {
    const Real3 gradient =
        transformVector(job.uniforms.gradientToView, differences * job.draw->table->binScale);
    return select(dot(gradient, gradient) < endless, gradient, Real3(0.0F));
}

LEAF Color lit(const VolumeJob& job, const prepare::RayUniforms& view, const Rays& rays,
               const Color& glow, const Real3& differences) {
    const glm::vec4 phong = job.uniforms.phong;
    return shaded(glow, viewGradient(job, differences),
                  transformVector(view.directions, rays.pixel()) * rays.depthPerLength,
                  glm::vec3(phong), phong.w);
}

/// Some rays of a tile, and the light that they have gathered.
struct RayPacket {
    Rays rays;
    Span span;
    Stretch* stretch;
};

/// Puts the light of the composited volumes within each packet's span behind its stretch's `front`.
void march(const ComposeJob& job, std::span<const VolumeJob* const> volumes,
           std::span<const RayPacket> packets, int level);

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
