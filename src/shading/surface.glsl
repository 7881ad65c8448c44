// Lighting and texturing of surfaces. Vectors are in view space, and `dx` and `dy` are how much
// something changes from one pixel to the next.

/// It points to the viewer, whichever way the face is wound.
LEAF Real3 faceNormal(Real3 positionDx, Real3 positionDy) {
    return unit(cross(unit(positionDy), unit(positionDx)));
}

/// Corners on a crease have a zero normal, which leaves their share to the face.
LEAF Real3 shadingNormal(Real3 interpolated, Real3 face) {
    Real side = select(dot(interpolated, face) < 0.0, Real(-1.0), Real(1.0));
    Real missing = max(1.0 - sqrt(dot(interpolated, interpolated)), 0.0);
    return unit(interpolated * side + face * missing);
}

/// A point has no face. Without a normal of its own it seems to turn away as it gets further.
LEAF Real3 pointNormal(Real3 own, Real remoteness) {
    Real facing = 1.0 - 0.9 * saturate(remoteness);
    Real3 standIn = Real3(Real(0.0), sqrt(1.0 - facing * facing), -facing);
    Real3 turned = own * select(own.z > 0.0, Real(-1.0), Real(1.0));
    return unit(turned + standIn * 1e-6);
}

LEAF Real lighting(Real3 normal, Real3 toLight) {
    return 0.15 + 0.85 * max(dot(normal, toLight), 0.0);
}

/// The directions in which u and v grow, made square to the normal.
struct Tangents {
    Real3 u;
    Real3 v;
};

LEAF Tangents tangentsOf(Real3 normal, Real3 positionDx, Real3 positionDy, Real2 uvDx, Real2 uvDy) {
    Real turn = select(uvDx.x * uvDy.y < uvDy.x * uvDx.y, Real(-1.0), Real(1.0));
    Real3 alongU = unit((positionDx * uvDy.y - positionDy * uvDx.y) * turn);
    Real3 alongV = (positionDy * uvDx.x - positionDx * uvDy.x) * turn;
    Real3 u = unit(alongU - normal * dot(normal, alongU));
    Real3 v = cross(normal, u);
    return Tangents(u, v * select(dot(v, alongV) < 0.0, Real(-1.0), Real(1.0)));
}

LEAF Real3 mappedNormal(Real3 texel, Real strength, Tangents tangents, Real3 normal) {
    Real3 tilt = texel * 2.0 - Real3(1.0);
    return unit((tangents.u * tilt.x + tangents.v * tilt.y) * strength + normal * tilt.z);
}

LEAF Real3 inTangentSpace(Real3 direction, Tangents tangents, Real3 normal) {
    return Real3(dot(direction, tangents.u), dot(direction, tangents.v), dot(direction, normal));
}

/// The mip level, from the change of the texel coordinates.
LEAF Real mipLevel(Real2 texelDx, Real2 texelDy) {
    Real across = texelDx.x * texelDx.x + texelDx.y * texelDx.y;
    Real down = texelDy.x * texelDy.x + texelDy.y * texelDy.y;
    return 0.5 * log2(max(max(across, down), 1e-12));
}

LEAF Real mirrored(Real coordinate) {
    Real period = coordinate * 0.5;
    return 1.0 - abs(2.0 * (period - floor(period)) - 1.0);
}

/// 1 within 0..1, else 0.
LEAF Real withinImage(Real coordinate) {
    return select(abs(coordinate - 0.5) <= 0.5, Real(1.0), Real(0.0));
}

/// 1 where a projector's light falls on the side that we see, else 0.
LEAF Real reachedBy(Real3 toProjector, Real3 face, Real projectorDepth) {
    return select(min(dot(toProjector, face), projectorDepth) > 0.0, Real(1.0), Real(0.0));
}

/// Darkens the pixels near a triangle's edges, or lightens them where they are dark already.
LEAF Color withWire(Color color, Real3 weights, Real3 weightsDx, Real3 weightsDy) {
    Real3 slopes = weightsDx * weightsDx + weightsDy * weightsDy + Real3(1e-20);
    Real pixels = min(min(weights.x * inversesqrt(slopes.x), weights.y * inversesqrt(slopes.y)),
                      weights.z * inversesqrt(slopes.z));
    Real ink = 0.8 * saturate(1.0 - pixels);
    Real tone = select(dot(color.rgb, Real3(1.0)) < 0.45, Real(0.6), Real(0.04));
    return Color(color.rgb + (Real3(tone) - color.rgb) * ink, color.a + (1.0 - color.a) * ink);
}

/// A point's width in pixels, from the width that would close the gaps to its neighbours.
LEAF Real pointWidth(Real gapless) {
    return min(max(gapless, 1.5), 9.0);
}

/// 1 where a voxel index is within a volume's box, give or take rounding, else 0.
LEAF Real withinVolume(Real3 at, Real3 low, Real3 high) {
    Real3 above = at - low;
    Real3 below = high - at;
    Real depth = min(min(min(above.x, below.x), min(above.y, below.y)), min(above.z, below.z));
    return select(depth > -0.01, Real(1.0), Real(0.0));
}
