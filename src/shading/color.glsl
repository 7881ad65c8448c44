// Colour arithmetic. Like its neighbours, this file is both GLSL and C++: see docs/architecture.md.

LEAF Real saturate(Real x) {
    return min(max(x, 0.0), 1.0);
}

LEAF Real3 saturate(Real3 x) {
    return Real3(saturate(x.x), saturate(x.y), saturate(x.z));
}

LEAF Real3 unit(Real3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-36));
}

LEAF Color scaled(Color color, Real factor) {
    return Color(color.rgb * factor, color.a * factor);
}

LEAF Color plus(Color a, Color b) {
    return Color(a.rgb + b.rgb, a.a + b.a);
}

LEAF Color premultiplied(Color color) {
    return Color(color.rgb * color.a, color.a);
}

/// Both colours are premultiplied.
LEAF Color over(Color front, Color behind) {
    return plus(front, scaled(behind, 1.0 - front.a));
}

/// Nothing behind this much shows in eight bits, so peeling ends there.
LEAF Real hidingOpacity() {
    return 0.999;
}

/// A premultiplied frame as a picture stores it. A frame with a background is opaque throughout.
LEAF Color forPicture(Color frame, Real backgroundAlpha) {
    Real alpha = saturate(max(frame.a, backgroundAlpha));
    return Color(saturate(frame.rgb / max(alpha, 1e-6)), alpha);
}
