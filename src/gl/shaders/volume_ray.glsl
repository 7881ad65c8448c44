// The pixel's ray within one volume, as in cpu/volume_ray-inl.hpp. There is a copy for each volume.
vec3 origin_N;
vec3 direction_N;
vec3 perDirection_N;
Span span_N;

void aim_N() {
    origin_N = origins_N * pixel;
    direction_N = directions_N * pixel * depthPerLength;
    perDirection_N = vec3(perUnit(direction_N.x), perUnit(direction_N.y), perUnit(direction_N.z));
    span_N = spanInBox(low_N, high_N, origin_N, perDirection_N);
}

vec3 at_N(float t) {
    return origin_N + direction_N * t;
}

float place_N(float t) {
    return placeAt_N(at_N(t));
}

vec3 gradientAt_N(vec3 at) {
    const vec2 side = vec2(1.0, 0.0);
    vec3 ahead =
        vec3(texelValue_N(at + side.xyy), texelValue_N(at + side.yxy), texelValue_N(at + side.yyx));
    vec3 behind =
        vec3(texelValue_N(at - side.xyy), texelValue_N(at - side.yxy), texelValue_N(at - side.yyx));
    vec3 gradient = gradientToView_N * ((ahead - behind) * toBins_N.x);
    return dot(gradient, gradient) < endless ? gradient : vec3(0.0);
}

vec4 lit_N(vec4 glow, vec3 gradient) {
    return shaded(glow, gradient, heading, phong_N.xyz, phong_N.w);
}

#if MODE_N != AVERAGE
int cellIndex_N(vec3 cell) {
    ivec3 size = ivec3(cellCounts_N);
    ivec3 inside = clamp(ivec3(cell), ivec3(0), size - 1);
    return (inside.z * size.y + inside.y) * size.x + inside.x;
}
#endif

#if MODE_N == COMPOSITE || MODE_N == ISO
float nextMatter_N(float t, float to) {
    t = max(t, span_N.from);
    to = min(to, span_N.to);
    while (t < to) {
        vec3 inCells = at_N(t) / CELL_SIZE;
        vec2 entry = vec2(texelFetch(cells_N, cellIndex_N(floor(inCells))).rg);
        float further =
            leapFrom(t, inCells, entry.x, entry.y, float(CELL_SIZE), origin_N, perDirection_N);
        if (further <= t) {
            break;
        }
        t = further;
    }
    return t < to ? t : endless;
}
#endif

#if MODE_N == COMPOSITE
Sample last_N;
Sample beforeStride_N;

void moveTo_N(float entry, float place) {
    last_N = Sample(place, entry, texelFetch(table_N, ivec2(entry, 0), 0));
}

void startAt_N(float t) {
    float place = place_N(min(max(t, span_N.from), span_N.to));
    moveTo_N(binAt(place, lastBin_N), place);
}

vec4 stepTo_N(float place, float depthPerUnit) {
    float bin = binAt(place, lastBin_N);
#if !INTERPOLATE_N
    moveTo_N(bin, place);
#endif
    Sample from = last_N;
    moveTo_N(entryAfter(from.entry, bin), place);
    bool numbers = !isnan(from.place) && !isnan(place);
    return stepGlow(vec4(last_N.sums - from.sums), last_N.entry - from.entry,
                    numbers ? depthPerUnit : 0.0);
}

/// Unless it is `refined`, the light tells only whether there is any.
vec4 stride_N(Span stretch, bool refined) {
    beforeStride_N = last_N;
    stretch = intersection(stretch, span_N);
    float extent = max(stretch.to - stretch.from, 0.0);
    float depthPerUnit = extent * 0.5 * extinctionUnit_N;
    float lag = INTERPOLATE_N == 1 ? 0.0 : 0.25;
    float middle = place_N(stretch.from + extent * (0.5 - lag));
    float end = place_N(stretch.to - extent * lag);
    bend = max(bend, bendOf(last_N.place, middle, end));
    vec4 first = stepTo_N(middle, depthPerUnit);
    vec4 glow = over(first, stepTo_N(end, depthPerUnit));
    if (!refined) {
        return glow;
    }
    vec3 center = at_N(stretch.from + extent * glowCenter(first, glow));
    glow = recolored_N(glow, center);
#if SHADED_N || THINNED_N
    if (glow.a > 0.0) {
        vec3 gradient = gradientAt_N(center);
#if THINNED_N
        ivec2 entry = ivec2(binAt(length(gradient) * gradientScale_N, GRADIENT_BINS - 1.0), 2);
        glow =
            thinned(glow, intBitsToFloat(texelFetch(table_N, entry, 0).r), extent / unitDistance_N);
#endif
        glow = SHADED_N == 1 ? lit_N(glow, gradient) : glow;
    }
#endif
    return glow;
}
#endif
