#if defined(LAMINA_CPU_VOLUME_RAY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_VOLUME_RAY_INL
#undef LAMINA_CPU_VOLUME_RAY_INL
#else
#define LAMINA_CPU_VOLUME_RAY_INL
#endif

#include "cpu/kernels.hpp"
#include "cpu/voxels-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

constexpr float endless = 1e30F;

/// The pixels' rays within one volume. Their parameter is the distance from the near plane.
template <Fetch How> class VolumeRay {
public:
    VolumeRay() = default;

    /// `heading` is the rays' unit direction in view space, and `depthPerLength` their z for
    /// each unit of distance.
    LEAF VolumeRay(const VolumeJob& job, const Real3& pixel, const Real3& heading,
                   Real depthPerLength)
        : draw(job.draw), uniforms_(&job.uniforms), table_(draw->table.get()), heading_(heading),
          origin_(transformVector(uniforms_->origins, pixel)),
          direction_(transformVector(uniforms_->directions, pixel) * depthPerLength),
          perDirection_(perUnit(direction_.x), perUnit(direction_.y), perUnit(direction_.z)) {
        span = draw->box.empty()
                   ? Span{endless, 0.0F}
                   : spanInBox(uniforms_->low, uniforms_->high, origin_, perDirection_);
    }

    /// Must come before any sample. Rays that miss the volume are spared it.
    LEAF void open() { voxels_ = Voxels(*draw->volume()); }

    LEAF Real3 at(Real t) const {
        return {mulAdd(direction_.x, t, origin_.x), mulAdd(direction_.y, t, origin_.y),
                mulAdd(direction_.z, t, origin_.z)};
    }

    /// The value at `t`, in bins of the table.
    LEAF Real place(Real t) const {
        const Real3 position = at(t);
        const Real value =
            voxels_.template sample<How>(table_->interpolate ? position : nearestVoxel(position));
        return mulAdd(value, table_->binScale, table_->binOffset);
    }

    LEAF Real bin(Real where) const { return binAt(where, static_cast<float>(table_->bins - 1)); }

    /// The first distance from `t` on at which the skip map cannot rule out matter; `endless` if
    /// there is none before `to`.
    LEAF Real nextMatter(Real t, Real to, Mask seeking) const {
        t = max(t, span.from);
        to = min(to, span.to);
        seeking &= t < to;
        while (any(seeking)) {
            const Real3 cell = cellAt(t);
            const Int distance =
                gatherBytes(draw->skipMap->distances.data(), cellIndex(cell, draw->cells->size)) &
                255;
            seeking &= distance > 0;
            t = select(seeking, advanced(t, exitOf(cell, Real(distance))), t);
            seeking &= t < to;
        }
        return select(t < to, t, endless);
    }

    LEAF Real3 cellAt(Real t, float width = prepare::cellSize) const {
        const Real3 position = at(t) * (1 / width);
        return {floor(position.x), floor(position.y), floor(position.z)};
    }

    static LEAF Int cellIndex(const Real3& cell, glm::ivec3 size) {
        return (clamp(rounded(cell.z), 0, size.z - 1) * size.y +
                clamp(rounded(cell.y), 0, size.y - 1)) *
                   size.x +
               clamp(rounded(cell.x), 0, size.x - 1);
    }

    LEAF Real exitOf(const Real3& cell, Real reach, float width = prepare::cellSize) const {
        return cellExit(cell, reach, width, origin_, perDirection_);
    }

    /// Must come before the first stride, and after a leap.
    LEAF void startAt(Real t) {
        const Real where = place(min(max(t, span.from), span.to));
        moveTo(bin(where), where);
    }

    /// Returns some lanes to where the last stride began.
    LEAF void takeBack(Mask lanesToRedo) {
        last_.entry = select(lanesToRedo, beforeStride_.entry, last_.entry);
        last_.place = select(lanesToRedo, beforeStride_.place, last_.place);
        for (std::size_t i = 0; i < 4; ++i) {
            last_.sums[i] = select(lanesToRedo, beforeStride_.sums[i], last_.sums[i]);
        }
    }

    /// The premultiplied light of the two steps from where the last stride ended.
    LEAF Color stride(Span stretch) {
        beforeStride_ = last_;
        stretch = intersection(stretch, span);
        const Real length = max(stretch.to - stretch.from, 0.0F);
        const Real depthPerUnit = length * (0.5F * uniforms_->extinctionUnit);
        // Labels have no values in between, so each step takes the one at its middle.
        const float lag = table_->interpolate ? 0 : 0.25F;
        const Real middle = place(mulAdd(length, 0.5F - lag, stretch.from));
        const Real end = place(min(stretch.to, span.to) - length * lag);
        bend = bendOf(last_.place, middle, end);
        const Color first = stepTo(middle, depthPerUnit);
        Color glow = over(first, stepTo(end, depthPerUnit));
        if (draw->refinesGlow() && any(glow.a > 0.0F)) {
            glow = refine(glow, at(mulAdd(length, glowCenter(first, glow), stretch.from)), length);
        }
        return glow;
    }

    /// The gradient in view space, in bins across a voxel. It is zero beside NaN.
    LEAF Real3 gradientAt(const Real3& position) const {
        const Real3 gradient = transformVector(
            uniforms_->gradientToView, voxels_.template gradient<How>(position) * table_->binScale);
        return select(dot(gradient, gradient) < endless, gradient, Real3(0.0F));
    }

    LEAF Color lit(const Color& glow, const Real3& gradient) const {
        return shaded(glow, gradient, heading_, glm::vec3(uniforms_->phong), uniforms_->phong.w);
    }

    /// An RGB volume shows its own colours.
    LEAF Color recolored(const Color& glow, const Real3& position) const {
        return draw->volume()->type == VoxelType::Rgb8
                   ? Color{voxels_.color(position) * glow.a, glow.a}
                   : glow;
    }

    static LEAF Mask isNumber(Real value) {
        return value == value;
    } // NOLINT(misc-redundant-expression)

    const prepare::VolumeDraw* draw;
    Span span;
    /// Of the last stride.
    Real bend;

private:
    /// A sample, and its entry in the table's sums.
    struct Sample {
        Real place;
        Real entry;
        std::array<Int, 4> sums;
    };

    LEAF void moveTo(Real entry, Real where) {
        last_ = {where, entry, gatherRuns(table_->sums.data(), shiftLeft<2>(rounded(entry)))};
    }

    LEAF Color stepTo(Real where, Real depthPerUnit) {
        if (!table_->interpolate) {
            moveTo(bin(where), where);
        }
        const Sample from = last_;
        moveTo(entryAfter(from.entry, bin(where)), where);
        const std::array<Int, 4>& to = last_.sums;
        const Color sums{
            {Real(to[0] - from.sums[0]), Real(to[1] - from.sums[1]), Real(to[2] - from.sums[2])},
            Real(to[3] - from.sums[3])};
        return stepGlow(sums, last_.entry - from.entry,
                        select(isNumber(from.place) & isNumber(where), depthPerUnit, 0.0F));
    }

    LEAF Color refine(Color glow, const Real3& position, Real length) const {
        glow = recolored(glow, position);
        if (!table_->shading.enabled && table_->gradientOpacity.empty()) {
            return glow;
        }
        const Real3 gradient = gradientAt(position);
        if (!table_->gradientOpacity.empty()) {
            const Real entry = binAt(sqrt(dot(gradient, gradient)) * table_->gradientScale,
                                     prepare::TransferTable::gradientBins - 1.0F);
            glow = thinned(glow, gather(table_->gradientOpacity.data(), rounded(entry)),
                           length / uniforms_->unitDistance);
        }
        return table_->shading.enabled ? lit(glow, gradient) : glow;
    }

    const prepare::VolumeUniforms* uniforms_;
    const prepare::TransferTable* table_;
    Voxels voxels_;
    Real3 heading_;
    Real3 origin_;
    Real3 direction_;
    Real3 perDirection_;

    Sample last_;
    Sample beforeStride_;
};

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
