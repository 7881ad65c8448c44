// Integrates all volumes between two depths, as in cpu/volume_kernel.cpp. Before it stand
// `aim`, `nextMatter`, `startAt`, `stride` and `sight`, which are generated to call each volume's.

vec4 march(Span span, vec4 sum) {
    float t = span.from;
    float number = floor(t / strideLength) - 1.0;
    float burst = 0.0;
    while (t < span.to && sum.a < enoughOpacity()) {
        float matter = nextMatter(t, span.to);
        if (matter >= span.to) {
            break;
        }
        float landing = floor(matter / strideLength);
        burst = landing > number ? 2.0 : min(burst + 2.0, 8.0);
        if (landing > number) {
            number = landing;
            t = max(landing * strideLength, t);
            startAt(t);
        }
        float last = number + burst;
        do {
            number += 1.0;
            float end = min(advanced(t, number * strideLength), span.to);
            sum = over(sum, stride(Span(t, end)));
            t = end;
        } while (number < last && t < span.to && sum.a < enoughOpacity());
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
/// The light of this fragment's slab.
vec4 slice(Span span) {
    float rate = dot(sliceCoordinate.xyz, heading);
    float start = dot(sliceCoordinate, vec4(rayOrigins * pixel, 1.0));
    span = intersection(span, spanBetween(slab.x, slab.y, start, perUnit(rate)));
#if STACK_AXIS >= 0
    // Each ray belongs to the one stack that it crosses most squarely.
    vec3 along = abs(stackAxes * heading);
    int squarest = along.x >= max(along.y, along.z) ? 0 : along.y >= along.z ? 1 : 2;
    span.to = squarest == STACK_AXIS && rate > 0.0 ? span.to : -endless;
#endif
    if (nextMatter(span.from, span.to) >= endless) {
        discard;
    }
    startAt(span.from);
    return stride(span);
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
    result = slice(intersection(span, matter));
#else
    result = castRay(span, whole, matter);
#endif
}
