// OpenGL 1.3's texture combiners and blend factors. Alpha goes through them as a grey.

LEAF Real3 opReplace(Real3 a0) {
    return a0;
}

LEAF Real3 opModulate(Real3 a0, Real3 a1) {
    return a0 * a1;
}

LEAF Real3 opAdd(Real3 a0, Real3 a1) {
    return a0 + a1;
}

LEAF Real3 opAddSigned(Real3 a0, Real3 a1) {
    return a0 + a1 - Real3(0.5);
}

LEAF Real3 opSubtract(Real3 a0, Real3 a1) {
    return a0 - a1;
}

LEAF Real3 opInterpolate(Real3 a0, Real3 a1, Real3 a2) {
    return a1 + (a0 - a1) * a2;
}

LEAF Real3 opDot3(Real3 a0, Real3 a1) {
    return Real3(4.0 * dot(a0 - Real3(0.5), a1 - Real3(0.5)));
}

LEAF Real3 inverted(Real3 argument) {
    return Real3(1.0) - argument;
}

LEAF Real3 stageResult(Real3 combined, Real scale) {
    return saturate(combined * scale);
}

/// A unit vector as `opDot3` reads it.
LEAF Color packedDirection(Real3 direction) {
    return Color(direction * 0.5 + Real3(0.5), Real(1.0));
}

LEAF Color greyAsAlpha(Color texel) {
    return Color(Real3(1.0), dot(texel.rgb, Real3(0.299, 0.587, 0.114)) * texel.a);
}

LEAF Color redAsGrey(Color texel) {
    return Color(Real3(texel.rgb.x), Real(1.0));
}

/// Any blend factor is `offset` plus multiples of the source and destination (`colors`.x, .y), of
/// their alphas (`alphas`.x, .y) and of min(source alpha, 1 - destination alpha) (`alphas`.z).
LEAF Color blendFactor(Color source, Color destination, Color offset, Real2 colors, Real3 alphas) {
    Color factor = plus(offset, plus(scaled(source, colors.x), scaled(destination, colors.y)));
    Real grey = alphas.x * source.a + alphas.y * destination.a;
    Real room = min(source.a, 1.0 - destination.a);
    return Color(factor.rgb + Real3(grey + alphas.z * room), factor.a + grey + alphas.z);
}

LEAF Color blended(Color source, Color sourceFactor, Color destination, Color destinationFactor) {
    return Color(saturate(source.rgb * sourceFactor.rgb + destination.rgb * destinationFactor.rgb),
                 saturate(source.a * sourceFactor.a + destination.a * destinationFactor.a));
}
