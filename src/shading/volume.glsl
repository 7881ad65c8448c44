// Classification, opacity correction and shading of volumes. See docs/rendering.md.

/// Rays end at this opacity, and count as opaque.
LEAF Real enoughOpacity() {
    return 0.996;
}

LEAF Color finished(Color ray) {
    return scaled(ray, select(ray.a >= enoughOpacity(), 1.0 / max(ray.a, 0.5), Real(1.0)));
}

/// `place` is in bins. NaN goes to bin 0.
LEAF Real binAt(Real place, Real lastBin) {
    return floor(min(select(place > 0.0, place, Real(0.0)), lastBin) + 0.5);
}

/// The table entry that takes in all of `bin` when coming from entry `previous`. It never is
/// `previous`, so a step always covers a bin, and a constant value covers just its own.
LEAF Real entryAfter(Real previous, Real bin) {
    return select(bin >= previous, bin + 1.0, bin);
}

/// The premultiplied light of one step, from the difference of two table entries.
LEAF Color stepGlow(Color sums, Real entries, Real depthPerUnit) {
    Real alpha = 1.0 - exp(-sums.a / entries * depthPerUnit);
    return Color(sums.rgb * (alpha / select(sums.a == 0.0, Real(1.0), sums.a)), alpha);
}

/// Where within two steps, from 0 to 1, most of their light comes from.
LEAF Real glowCenter(Color first, Color both) {
    return 0.75 - 0.5 * first.a / max(both.a, 1e-20);
}

/// Multiplies the opacity per unit distance of a stretch that is `units` long.
LEAF Color thinned(Color glow, Real factor, Real units) {
    Real perUnitOpacity = 1.0 - pow(max(1.0 - glow.a, 1e-20), 1.0 / max(units, 1e-6));
    Real alpha = 1.0 - pow(max(1.0 - perUnitOpacity * factor, 1e-20), units);
    return scaled(glow, alpha / max(glow.a, 1e-20));
}

/// Two-sided Phong with the light at the eye, as in VTK. `phong` is ambient, diffuse, specular.
LEAF Color shaded(Color glow, Real3 gradient, Real3 rayDirection, Real3 phong, Real power) {
    Real steepness = dot(gradient, gradient);
    Real facing = select(steepness > 1e-12,
                         abs(dot(gradient, rayDirection)) * inversesqrt(steepness), Real(0.0));
    Real highlight =
        select(facing > 0.0, pow(max(2.0 * facing * facing - 1.0, 1e-6), power), Real(0.0));
    Real3 lit = glow.rgb * (phong.x + phong.y * facing) + Real3(phong.z * highlight * glow.a);
    return Color(Real3(min(lit.x, glow.a), min(lit.y, glow.a), min(lit.z, glow.a)), glow.a);
}

/// The light of volumes that share a stretch, from the sum of theirs and the product of what
/// each lets through.
LEAF Color mixture(Color sum, Real clearness) {
    return scaled(sum, (1.0 - clearness) / max(sum.a, 1e-20));
}

/// Where between two samples a straight line through them is zero.
LEAF Real zeroBetween(Span span, Real atFrom, Real atTo) {
    return span.from + (span.to - span.from) * saturate(atFrom * perUnit(atFrom - atTo));
}

/// Where a stride ends that starts at `from`: at a whole beat.
LEAF Real strideEnd(Real from, Real beats, Real beat, Real perBeat) {
    return advanced(from, (floor(from * perBeat + 0.25) + beats) * beat);
}

// A ray that adapts takes strides of 1 to 24 beats, four being the plain stride. It aims
// for the same risk of error in each: the light gathered, weighted by how the values bend.

LEAF Real riskPerStride() {
    return 0.028;
}

/// From near 0 on a steady slope to 1 on a ridge, where a step can miss the peak and the gradient
/// turns.
LEAF Real bendOf(Real start, Real middle, Real end) {
    Real first = middle - start;
    Real second = end - middle;
    Real bend = abs(second - first) / (abs(first) + abs(second) + 1.0);
    return select(bend < 1.0, bend + 0.08, Real(1.0));
}

/// Whether a stride must be taken again in shorter ones.
LEAF Mask tooHasty(Real beats, Real risk) {
    return select(beats > 1.0, risk, Real(0.0)) > 2.0 * riskPerStride();
}

LEAF Real nextBeats(Real beats, Real risk, Real opacitySoFar) {
    Real usual =
        select(opacitySoFar > 0.65, select(opacitySoFar > 0.93, Real(24.0), Real(12.0)), Real(5.0));
    return max(floor(min(beats * sqrt(riskPerStride() / max(risk, 1e-6)), min(2.0 * beats, usual))),
               1.0);
}
