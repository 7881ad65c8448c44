// Stretches of a ray. See View for what closeness is.

struct Span {
    Real from;
    Real to;
};

LEAF Span intersection(Span a, Span b) {
    return Span(max(a.from, b.from), min(a.to, b.to));
}

/// The z beyond the near plane. Closeness 0 means that nothing was drawn.
LEAF Real depthAt(Real closeness, Real3 terms) {
    Real depth = terms.x / max(closeness, 1e-20) + terms.y * closeness + terms.z;
    return select(closeness > 0.0, max(depth, 0.0), Real(1e30));
}

LEAF Real withSlack(Real closeness, Real2 terms) {
    return max(closeness * terms.x + terms.y, 0.0);
}

/// One over a rate, and still finite where that is zero.
LEAF Real perUnit(Real rate) {
    return 1.0 / select(abs(rate) < 1e-20, Real(1e-20), rate);
}

/// Where start + rate * t lies between `low` and `high`.
LEAF Span spanBetween(Real low, Real high, Real start, Real perRate) {
    Real a = (low - start) * perRate;
    Real b = (high - start) * perRate;
    return Span(min(a, b), max(a, b));
}

LEAF Span spanInBox(Real3 low, Real3 high, Real3 origin, Real3 perDirection) {
    return intersection(spanBetween(low.x, high.x, origin.x, perDirection.x),
                        intersection(spanBetween(low.y, high.y, origin.y, perDirection.y),
                                     spanBetween(low.z, high.z, origin.z, perDirection.z)));
}

/// Where the ray is on the side of a plane that is kept.
LEAF Span spanKeptBy(Real3 normal, Real offset, Real3 origin, Real3 direction) {
    Real rate = perUnit(dot(normal, direction));
    Real crossing = -(dot(normal, origin) + offset) * rate;
    return Span(select(rate > 0.0, crossing, Real(-1e30)),
                select(rate > 0.0, Real(1e30), crossing));
}

/// Where a ray leaves the cube of cells that lie fewer than `reach` cells from `cell`. It goes a
/// hair further, so that the next cell it asks for is another one.
LEAF Real cellExit(Real3 cell, Real reach, Real width, Real3 origin, Real3 perDirection) {
    Real3 middle = (cell + Real3(0.5)) * width - origin;
    Real halfSide = (reach - 0.5) * width + 0.01;
    return min(min(middle.x * perDirection.x + halfSide * abs(perDirection.x),
                   middle.y * perDirection.y + halfSide * abs(perDirection.y)),
               middle.z * perDirection.z + halfSide * abs(perDirection.z));
}

/// `next`, but certainly beyond `t`, whatever rounding did.
LEAF Real advanced(Real t, Real next) {
    return max(next, t * 1.000001 + 1e-30);
}

/// How far an entry of the skip map shows the way from `t` on to be empty; `t` itself where it does
/// not. `inCells` is where the ray is at `t`, and cells are `width` voxels wide.
LEAF Real leapFrom(Real t, Real3 inCells, Real distance, Real emptyOctants, Real width,
                   Real3 origin, Real3 perDirection) {
    Real3 cell = floor(inCells);
    Real3 octant = floor(inCells * 2.0);
    Real3 upper = octant - cell * 2.0;
    // Its bit becomes the first after the point.
    Real shifted =
        emptyOctants * (0.5 - 0.25 * upper.x) * (1.0 - 0.75 * upper.y) * (1.0 - 0.9375 * upper.z);
    Real exit = cellExit(select(distance > 0.0, cell, octant), max(distance, 1.0),
                         select(distance > 0.0, width, 0.5 * width), origin, perDirection);
    return select(distance + shifted - floor(shifted) >= 0.5, advanced(t, exit), t);
}

/// Whether something at `distance` belongs to `span`, of the stretches that make up `whole`.
LEAF Mask isDue(Real distance, Span span, Span whole) {
    Real end = select(span.to < whole.to, span.to, whole.to * 1.001);
    return select(distance >= span.from, distance, Real(1e31)) <
           select(span.from < span.to, min(end, 1e29), Real(-1.0));
}
