#if defined(LAMINA_CPU_PROJECTIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_PROJECTIONS_INL
#undef LAMINA_CPU_PROJECTIONS_INL
#else
#define LAMINA_CPU_PROJECTIONS_INL
#endif

#include "cpu/volume_ray-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

/// A premultiplied colour at one distance; `endless` where there is none.
struct Sighting {
    Real distance;
    Color color;
};

/// The modes in which a volume shows one thing along each ray.
class Projection {
public:
    LEAF Projection(const ComposeJob& job, const VolumeJob& volume, const Rays& rays)
        : job_(&job), volume_(&volume), draw_(volume.draw), rays_(rays), ray_(volume, rays),
          step_(volume.uniforms.step) {}

    /// What lies in `span`, which is one of the stretches that make up `whole`.
    LEAF Sighting sight(const Span& span, const Span& whole) const {
        const Span inside =
            intersection(draw_->mode == VolumeMode::Iso ? span : whole, ray_.span());
        if (!any(inside.from < inside.to)) {
            return {endless, colorOf(glm::vec4(0))};
        }
        if (draw_->mode == VolumeMode::Iso) {
            return findIsoSurface(inside);
        }
        Sighting seen =
            draw_->mode == VolumeMode::Average ? findAverage(inside) : findExtreme(inside);
        seen.distance = select(isDue(seen.distance, span, whole), seen.distance, endless);
        return seen;
    }

private:
    /// The samples that are taken before the cells are asked again.
    static constexpr std::size_t burst = 8;

    template <std::size_t Count>
    LEAF std::array<Real, Count> placesAt(const std::array<Real, Count>& distances) const {
        std::array<Real3, Count> positions;
        for (std::size_t i = 0; i < Count; ++i) {
            positions[i] = ray_.at(distances[i]);
        }
        std::array<Real, Count> places;
        samplePlaces(*draw_->volume(), *draw_->table, positions, places.data());
        return places;
    }

    /// The distances of the steps from the one numbered `first` on, kept within `span`.
    static LEAF std::array<Real, burst> stepsFrom(Real first, float step, const Span& span) {
        std::array<Real, burst> distances;
        for (std::size_t i = 0; i < burst; ++i) {
            distances[i] = min(max((first + static_cast<float>(i)) * step, span.from), span.to);
        }
        return distances;
    }

    /// An RGB volume shows its own colours.
    LEAF Color recolored(Color color, const Real3& position) const {
        if (draw_->volume()->type == VoxelType::Rgb8) {
            sampleColors(*draw_->volume(), {&position, 1}, &color.rgb);
            color = premultiplied(color);
        }
        return color;
    }

    LEAF Sighting sightingOf(Mask found, Real distance, Real place) const {
        return {select(found, distance, endless),
                recolored(premultiplied(pointAt(*draw_->table, place)), ray_.at(distance))};
    }

    /// The most that a cell can offer: its extreme in bins, times the draw's sign.
    LEAF Real limitIn(const glm::vec2* ranges, Int cell) const {
        const Real limit =
            gather(draw_->extremeSign > 0 ? &ranges->y : &ranges->x, shiftLeft<1>(cell));
        return mulAdd(limit, draw_->table->binScale, draw_->table->binOffset) * draw_->extremeSign;
    }

    /// The first distance from `t` on at which a cell may beat `best`.
    LEAF Real skipDullCells(Real t, Real to, Real best, Mask seeking) const {
        const prepare::Cells& cells = *draw_->cells;
        constexpr float width = prepare::cellSize;
        constexpr float blockWidth = width * width;
        while (any(seeking)) {
            const Real3 block = ray_.cellAt(t, blockWidth);
            const Mask dullBlock = limitIn(cells.blockRanges.data(),
                                           VolumeRay::cellIndex(block, cells.blockCounts)) <= best;
            Real exit = ray_.exitOf(block, blockWidth);
            if (any(seeking & !dullBlock)) {
                const Real3 cell = ray_.cellAt(t, width);
                seeking &= dullBlock | (limitIn(cells.ranges.data(),
                                                VolumeRay::cellIndex(cell, cells.size)) <= best);
                exit = select(dullBlock, exit, ray_.exitOf(cell, width));
            }
            t = select(seeking, advanced(t, exit), t);
            seeking &= t < to;
        }
        return t;
    }

    /// The highest of the values times the draw's sign.
    struct Extreme {
        Real value;
        Real distance;
    };

    LEAF void improve(Extreme& best, const std::array<Real, burst>& distances, Mask live) const {
        const auto places = placesAt(distances);
        for (std::size_t i = 0; i < burst; ++i) {
            const Real value = places[i] * draw_->extremeSign;
            const Mask better = live & (value > best.value);
            best = {select(better, value, best.value), select(better, distances[i], best.distance)};
        }
    }

    HWY_NOINLINE Sighting findExtreme(const Span& span) const {
        const float sign = draw_->extremeSign;
        Extreme best{sign * draw_->dullBin, span.from};
        Real t = span.from;
        Mask live = span.from < span.to;
        while (any(live)) {
            t = skipDullCells(t, span.to, best.value, live);
            live &= t <= span.to;
            if (!any(live)) {
                break;
            }
            const Real number = floor(t / step_);
            improve(best, stepsFrom(number, step_, span), live);
            t = advanced(t, min((number + (burst - 0.99F)) * step_, span.to));
            live &= t < span.to;
        }
        // A thin peak lies between samples.
        if (live = best.value > sign * draw_->dullBin; any(live)) {
            improve(best, stepsFrom(best.distance * (4 / step_) - 3.5F, step_ / 4, span), live);
        }
        return sightingOf(span.from < span.to, best.distance, best.value * sign);
    }

    HWY_NOINLINE Sighting findAverage(const Span& span) const {
        Real sum = 0.0F;
        Real length = 0.0F;
        const int count =
            highest(select(span.from < span.to, truncated((span.to - span.from) / step_), -2)) + 2;
        for (int done = 0; done < count; done += burst) {
            const Real number = floor(span.from / step_) + static_cast<float>(done);
            const auto starts = stepsFrom(number, step_, span);
            const auto ends = stepsFrom(number + 1.0F, step_, span);
            std::array<Real, burst> middles;
            for (std::size_t i = 0; i < burst; ++i) {
                middles[i] = (starts[i] + ends[i]) * 0.5F;
            }
            const auto places = placesAt(middles);
            for (std::size_t i = 0; i < burst; ++i) {
                const Mask counts = (starts[i] < ends[i]) & (abs(places[i]) < endless);
                sum = sum + select(counts, places[i] * (ends[i] - starts[i]), 0.0F);
                length = length + select(counts, ends[i] - starts[i], 0.0F);
            }
        }
        return sightingOf(length > 0.0F, (span.from + span.to) * 0.5F, sum / max(length, 1e-30F));
    }

    /// A stretch with the iso-value between those at its ends, which are given less that value.
    struct Bracket {
        Span span;
        Real atFrom;
        Real atTo;
    };

    LEAF Mask findBracket(const Span& span, Bracket& bracket) const {
        Real t = span.from;
        Mask live = span.from < span.to;
        Mask found = firstLanes(0);
        while (any(live)) {
            Real matter = t;
            for (Mask seeking = live; any(seeking);) {
                const Real further = select(seeking, ray_.leap(matter), matter);
                seeking &= (further > matter) & (further < span.to);
                matter = further;
            }
            live &= matter < span.to;
            if (!any(live)) {
                break;
            }
            const auto distances = stepsFrom(floor(matter / step_ + 0.01F), step_, {t, span.to});
            const auto places = placesAt(distances);
            for (std::size_t i = 1; i < burst; ++i) {
                const Real before = places[i - 1] - draw_->isoBin;
                const Real after = places[i] - draw_->isoBin;
                const Mask crosses = live & (((before < 0.0F) & (after >= 0.0F)) |
                                             ((before >= 0.0F) & (after < 0.0F)));
                bracket = {{select(crosses, distances[i - 1], bracket.span.from),
                            select(crosses, distances[i], bracket.span.to)},
                           select(crosses, before, bracket.atFrom),
                           select(crosses, after, bracket.atTo)};
                found = found | crosses;
                live &= !crosses;
            }
            t = select(live, advanced(t, distances.back()), t);
            live &= t < span.to;
        }
        return found;
    }

    HWY_NOINLINE Sighting findIsoSurface(const Span& span) const {
        Bracket bracket{{span.from, span.from}, 0.0F, 0.0F};
        const Mask found = findBracket(span, bracket);
        if (!any(found)) {
            return {endless, colorOf(glm::vec4(0))};
        }
        Real t = zeroBetween(bracket.span, bracket.atFrom, bracket.atTo);
        for (int i = 0; i < 2; ++i) {
            const Real value = placesAt<1>({t})[0] - draw_->isoBin;
            const Mask beyond = (value < 0.0F) ^ (bracket.atFrom < 0.0F);
            bracket = {{select(beyond, bracket.span.from, t), select(beyond, t, bracket.span.to)},
                       select(beyond, bracket.atFrom, value),
                       select(beyond, value, bracket.atTo)};
            t = zeroBetween(bracket.span, bracket.atFrom, bracket.atTo);
        }
        const Real3 position = ray_.at(t);
        Real3 differences;
        sampleGradients(*draw_->volume(), {&position, 1}, &differences);
        return {select(found, t, endless),
                lit(*volume_, job_->rays, rays_, recolored({draw_->isoColor, 1.0F}, position),
                    differences)};
    }

    const ComposeJob* job_;
    const VolumeJob* volume_;
    const prepare::VolumeDraw* draw_;
    Rays rays_;
    VolumeRay ray_;
    float step_;
};

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
