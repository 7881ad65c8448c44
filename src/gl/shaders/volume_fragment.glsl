// Integrates all volumes between two depths, as in cpu/march_kernel.cpp. Before it stand `aim`,
// `nextMatter`, `startAt`, `stride`, `takeBack` and `sight`, generated to call each volume's.

// A software driver runs every branch, and the body of a `while` once more than it must. So these
// loops test at their ends, and the strides that need no gradient have one of their own.

/// Moves `t` over a few strides if they are clear. Returns whether it stopped at one that is not.
bool findsLight(inout float t, float to) {
    int left = 8;
    do {
        float end = min(strideEnd(t, 5.0, beat, 1.0 / beat), to);
        if (stride(Span(t, end), false).a > 0.0) {
            takeBack();
            return true;
        }
        t = end;
    } while (--left > 0 && t < to);
    return false;
}

/// Adds strides from `t` on to `sum`, until that is opaque or two in a row are clear.
void gatherLight(inout float t, float to, inout vec4 sum) {
    float beats = 4.0;
    int patience = 2;
    do {
        float end = min(strideEnd(t, beats, beat, 1.0 / beat), to);
        bend = 0.0;
        vec4 glow = stride(Span(t, end), true) * (1.0 - sum.a);
        if (ADAPTS == 1 && tooHasty(beats, glow.a * bend)) {
            takeBack();
        } else {
            sum += glow;
            t = end;
        }
        beats = ADAPTS == 1 ? nextBeats(beats, glow.a * bend, sum.a) : beats;
        patience = glow.a > 0.0 ? 2 : patience - 1;
    } while (patience > 0 && t < to && sum.a < enoughOpacity());
}

vec4 march(Span span, vec4 sum) {
    float grid = ADAPTS == 1 ? beat : 4.0 * beat;
    float t = span.from;
    if (t < span.to && sum.a < enoughOpacity()) {
        do {
            do {
                t = clamp(floor(nextMatter(t, span.to) / grid) * grid, t, span.to);
                startAt(t);
            } while (ADAPTS == 1 && !findsLight(t, span.to) && t < span.to);
            gatherLight(t, span.to, sum);
        } while (t < span.to && sum.a < enoughOpacity());
    }
    return finished(sum);
}

vec4 castRay(Span span, Span whole, Span matter) {
    vec4 sum = vec4(0.0);
#if SIGHTINGS > 0
    Sighting sightings[SIGHTINGS];
    sight(span, whole, sightings);
    for (int next = 0; next < SIGHTINGS; ++next) {
        for (int other = next + 1; other < SIGHTINGS; ++other) {
            if (sightings[other].distance < sightings[next].distance) {
                Sighting nearer = sightings[other];
                sightings[other] = sightings[next];
                sightings[next] = nearer;
            }
        }
        float to = min(sightings[next].distance, span.to);
        sum = march(intersection(Span(span.from, to), matter), sum);
        sum = sightings[next].distance < endless ? over(sum, sightings[next].color) : sum;
        span.from = to;
    }
#endif
    return march(intersection(span, matter), sum);
}

#if SLICED
/// What is left of `span` in this fragment's slab.
Span inSlab(Span span) {
    float rate = dot(sliceCoordinate.xyz, heading);
    float start = dot(sliceCoordinate, vec4(rayOrigins * pixel, 1.0));
    span = intersection(span, spanBetween(slab.x, slab.y, start, perUnit(rate)));
#if STACK_AXIS >= 0
    // Each ray belongs to the one stack that it crosses most squarely.
    vec3 along = abs(stackAxes * heading);
    int squarest = along.x >= max(along.y, along.z) ? 0 : along.y >= along.z ? 1 : 2;
    span.to = squarest == STACK_AXIS && rate > 0.0 ? span.to : -endless;
#endif
    return span;
}
#endif

float depthIn(sampler2D closeness) {
    return depthAt(texelFetch(closeness, ivec2(gl_FragCoord.xy), 0).r, depthTerms);
}

void main() {
    pixel = vec3(gl_FragCoord.xy, 1.0);
    vec3 direction = rayDirections * pixel;
    float lengthPerDepth = length(direction);
    depthPerLength = 1.0 / lengthPerDepth;
    heading = direction * depthPerLength;

    Span whole = uncutDepths(pixel);
#if HAS_WALL
    whole.to = min(whole.to, depthIn(wallDepth));
#endif
    Span span = whole;
#if HAS_FROM
    span.from = max(span.from, depthIn(fromDepth));
#endif
#if HAS_TO
    span.to = min(span.to, depthIn(toDepth));
#endif
    whole = Span(whole.from * lengthPerDepth, whole.to * lengthPerDepth);
    span = Span(span.from * lengthPerDepth, span.to * lengthPerDepth);
    Span matter = aim();
#if SLICED
    span = inSlab(intersection(span, matter));
    bool meets = nextMatter(span.from, span.to) < endless;
#if MASKING
    bool hidden = texelFetch(front, ivec2(gl_FragCoord.xy), 0).a >= hidingOpacity();
    gl_FragDepth = meets && !hidden ? 1.0 : 0.0;
#else
    if (!meets) {
        discard;
    }
    startAt(span.from);
    result = stride(span, true);
#endif
#else
    result = castRay(span, whole, matter);
#endif
}
