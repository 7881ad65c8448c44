#if defined(LAMINA_CPU_PROJECTIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef LAMINA_CPU_PROJECTIONS_INL
#undef LAMINA_CPU_PROJECTIONS_INL
#else
#define LAMINA_CPU_PROJECTIONS_INL
#endif

#include "cpu/volume_ray-inl.hpp"

// The modes in which a volume shows one thing along each ray.
HWY_BEFORE_NAMESPACE();
namespace lamina::cpu::HWY_NAMESPACE {

/// A premultiplied colour at one distance; `endless` where there is none.
struct Sighting {
    Real distance;
    Color color;
};

template <class Ray>
LEAF Sighting sightingOf(const Ray& ray, Mask found, Real distance, Real place) {
    const Int texel = gatherWords(ray.draw->table->points.data(), rounded(ray.bin(place)));
    const Color color =
        ray.recolored(premultiplied(scaled(unpack(texel), 1.0F / 255)), ray.at(distance));
    return {select(found, distance, endless), color};
}

/// The most that a cell can offer: its extreme in bins, times the draw's sign.
LEAF Real limitIn(const prepare::VolumeDraw& draw, const glm::vec2* ranges, Int cell) {
    const Real limit = gather(draw.extremeSign > 0 ? &ranges->y : &ranges->x, shiftLeft<1>(cell));
    return mulAdd(limit, draw.table->binScale, draw.table->binOffset) * draw.extremeSign;
}

/// The highest of the values times `sign`. Cells that cannot beat the best so far are skipped.
template <class Ray> LEAF Sighting findExtreme(const Ray& ray, const Span& span, float step) {
    const prepare::VolumeDraw& draw = *ray.draw;
    const float sign = draw.extremeSign;
    const prepare::Cells& cells = *draw.cells;
    constexpr float blockWidth = prepare::cellSize * prepare::cellSize;
    Real best = sign * draw.dullBin;
    Real where = span.from;
    Real t = span.from;
    Mask live = span.from < span.to;
    while (any(live)) {
        for (Mask seeking = live; any(seeking);) {
            const Real3 block = ray.cellAt(t, blockWidth);
            const Mask dullBlock = limitIn(draw, cells.blockRanges.data(),
                                           Ray::cellIndex(block, cells.blockCounts)) <= best;
            Real exit = ray.exitOf(block, 1.0F, blockWidth);
            if (any(seeking & !dullBlock)) {
                const Real3 cell = ray.cellAt(t);
                seeking &= dullBlock | (limitIn(draw, cells.ranges.data(),
                                                Ray::cellIndex(cell, cells.size)) <= best);
                exit = select(dullBlock, exit, ray.exitOf(cell, 1.0F));
            }
            t = select(seeking, advanced(t, exit), t);
            seeking &= t < span.to;
        }
        live &= t <= span.to;
        Real number = floor(t / step);
        for (int i = 0; i < 6 && any(live); ++i) {
            const Real at = min(max(number * step, span.from), span.to);
            const Real value = ray.place(at) * sign;
            const Mask better = live & (value > best);
            best = select(better, value, best);
            where = select(better, at, where);
            live &= at < span.to;
            number = number + 1.0F;
        }
        t = advanced(t, min((number - 0.99F) * step, span.to));
        live &= t < span.to;
    }
    return sightingOf(ray, span.from < span.to, where, best * sign);
}

template <class Ray> LEAF Sighting findAverage(const Ray& ray, const Span& span, float step) {
    Real sum = 0.0F;
    Real length = 0.0F;
    const Real first = floor(span.from / step);
    const int count =
        highest(select(span.from < span.to, truncated((span.to - span.from) / step), -2)) + 2;
    for (int i = 0; i < count; ++i) {
        const Real number = first + static_cast<float>(i);
        const Span piece = intersection({number * step, (number + 1.0F) * step}, span);
        const Real value = ray.place((piece.from + piece.to) * 0.5F);
        const Mask counts = (piece.from < piece.to) & (abs(value) < endless);
        sum = sum + select(counts, value * (piece.to - piece.from), 0.0F);
        length = length + select(counts, piece.to - piece.from, 0.0F);
    }
    return sightingOf(ray, length > 0.0F, (span.from + span.to) * 0.5F, sum / max(length, 1e-30F));
}

template <class Ray> LEAF Sighting findIsoSurface(const Ray& ray, const Span& span, float step) {
    const Real level = ray.draw->isoBin;
    Span bracket{span.from, span.from};
    Real atFrom = 0.0F;
    Real atTo = 0.0F;
    Mask live = span.from < span.to;
    Mask found = live & !live;
    while (any(live)) {
        const Real matter = ray.nextMatter(bracket.to, span.to, live);
        live &= matter < span.to;
        Real number = floor(select(live, matter, 0.0F) / step + 0.01F);
        bracket.to = select(live, max(number * step, bracket.to), bracket.to);
        atTo = select(live, ray.place(bracket.to) - level, atTo);
        for (int i = 0; i < 6 && any(live); ++i) {
            number = number + 1.0F;
            bracket = {select(live, bracket.to, bracket.from),
                       select(live, min(advanced(bracket.to, number * step), span.to), bracket.to)};
            atFrom = select(live, atTo, atFrom);
            atTo = select(live, ray.place(bracket.to) - level, atTo);
            const Mask crosses =
                live & (((atFrom < 0.0F) & (atTo >= 0.0F)) | ((atFrom >= 0.0F) & (atTo < 0.0F)));
            found = found | crosses;
            live &= (!crosses) & (bracket.to < span.to);
        }
    }
    if (!any(found)) {
        return {endless, colorOf(glm::vec4(0))};
    }
    for (int i = 0; i < 2; ++i) {
        const Real t = zeroBetween(bracket, atFrom, atTo);
        const Real value = ray.place(t) - level;
        const Mask beyond = (value < 0.0F) ^ (atFrom < 0.0F);
        bracket = {select(beyond, bracket.from, t), select(beyond, t, bracket.to)};
        atFrom = select(beyond, atFrom, value);
        atTo = select(beyond, value, atTo);
    }
    const Real t = zeroBetween(bracket, atFrom, atTo);
    const Color color = ray.recolored({ray.draw->isoColor, 1.0F}, ray.at(t));
    return {select(found, t, endless), ray.lit(color, ray.gradientAt(ray.at(t)))};
}

} // namespace lamina::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
