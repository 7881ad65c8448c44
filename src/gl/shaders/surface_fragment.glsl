// All of a surface's fragment shader but `paint`, which is generated from its layers.
#if WIREFRAME
#define surface fromTriangle
#else
#define surface fromVertex
#endif
in Varyings surface;
out vec4 result;

vec3 viewPosition;
vec3 viewDx;
vec3 viewDy;
vec3 face;
vec3 normal;

/// The coordinates that were looked up last. `uvW` is what they were divided by.
vec2 uv;
vec2 uvDx;
vec2 uvDy;
float uvW;

void findGeometry() {
    viewPosition = toView * vec4(surface.position, 1.0);
    viewDx = mat3(toView) * dFdx(surface.position);
    viewDy = mat3(toView) * dFdy(surface.position);
    face = faceNormal(viewDx, viewDy);
#if POINTS
    normal = pointNormal(surface.normal, viewPosition.z * depthCue.x + depthCue.y);
#else
    normal = shadingNormal(surface.normal, face);
#endif
}

void lookUp(vec3 mapped) {
    uvW = mapped.z;
    uv = mapped.xy / uvW;
    uvDx = dFdx(uv);
    uvDy = dFdy(uv);
}

Tangents tangents() {
    return tangentsOf(normal, viewDx, viewDy, uvDx, uvDy);
}

float levelIn(vec2 size) {
    return max(mipLevel(uvDx * size, uvDy * size) + levelBias, 0.0);
}

/// Images are stored from the top down. Nearest texels are chosen before that flip, as on the CPU.
vec4 filtered(sampler2D image, vec2 size) {
    return textureLod(image, vec2(uv.x, 1.0 - uv.y), levelIn(size));
}

/// Wrap modes are numbered as in the Wrap enumeration.
float wrapped(float coordinate, int wrap) {
    return wrap == 0 ? fract(coordinate) : saturate(wrap == 2 ? mirrored(coordinate) : coordinate);
}

ivec2 nearestTexel(vec2 size, ivec2 wraps) {
    vec2 texel =
        min(floor(vec2(wrapped(uv.x, wraps.x), wrapped(uv.y, wraps.y)) * size), size - 1.0);
    return ivec2(texel.x, size.y - 1.0 - texel.y);
}

vec4 nearest(sampler2D image, vec2 size, ivec2 wraps) {
    return texelFetch(image, nearestTexel(size, wraps), 0);
}

// Images that get no texture unit lie in one array, level after level, and are filtered here.

vec4 nearest(samplerBuffer heap, int start, vec2 size, ivec2 wraps) {
    ivec2 texel = nearestTexel(size, wraps);
    return texelFetch(heap, start + texel.y * int(size.x) + texel.x);
}

vec4 bilinear(samplerBuffer heap, int start, ivec2 size, ivec2 wraps) {
    vec2 place = vec2(wrapped(uv.x, wraps.x), 1.0 - wrapped(uv.y, wraps.y)) * vec2(size) - 0.5;
    ivec2 below = ivec2(floor(place));
    ivec2 repeats = ivec2(equal(wraps, ivec2(0)));
    ivec2 a = max(below + repeats * size * ivec2(lessThan(below, ivec2(0))), 0);
    ivec2 b = min(below + 1 - repeats * size * ivec2(equal(below + 1, size)), size - 1);
    vec2 share = fract(place);
    int upper = start + a.y * size.x;
    int lower = start + b.y * size.x;
    return mix(mix(texelFetch(heap, upper + a.x), texelFetch(heap, upper + b.x), share.x),
               mix(texelFetch(heap, lower + a.x), texelFetch(heap, lower + b.x), share.x), share.y);
}

vec4 filtered(samplerBuffer heap, int start, vec2 fullSize, ivec2 wraps) {
    float level = levelIn(fullSize);
    ivec2 size = ivec2(fullSize);
    for (; level >= 1.0 && size != ivec2(1); level -= 1.0) {
        start += size.x * size.y;
        size = max(size >> 1, 1);
    }
    int next = size == ivec2(1) ? start : start + size.x * size.y;
    return mix(bilinear(heap, start, size, wraps), bilinear(heap, next, max(size >> 1, 1), wraps),
               saturate(level));
}

vec4 paint(vec4 backdrop);

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    findGeometry();
#if BLENDED
    vec4 backdrop = texelFetch(frameSoFar, pixel, 0);
#else
    vec4 backdrop = vec4(0.0);
#endif
    vec4 color = paint(backdrop);
#if WIREFRAME
    vec3 weightsDx = dFdx(surface.weights);
    vec3 weightsDy = dFdy(surface.weights);
#endif

    // Nothing is discarded before all derivatives are taken.
#if ALPHA_TEST
    if (color.a < alphaTest) {
        discard;
    }
#endif
#if CUTS
    Span kept = uncutDepths(vec3(gl_FragCoord.xy, 1.0));
    float depth = depthAt(gl_FragCoord.z, depthTerms);
    if (depth < kept.from || depth > kept.to) {
        discard;
    }
#endif
#if BLENDED || PEELED
    if (gl_FragCoord.z <= withSlack(texelFetch(opaqueDepth, pixel, 0).r, slackTerms)) {
        discard;
    }
#endif
#if PEELED
    if (gl_FragCoord.z >= texelFetch(peeledTo, pixel, 0).r ||
        texelFetch(front, pixel, 0).a >= hidingOpacity()) {
        discard;
    }
#endif

    color.a = (SOLID == 1 ? 1.0 : color.a) * opacity;
#if WIREFRAME
    color = withWire(color, surface.weights, weightsDx, weightsDy);
#endif
#if BLEND_EQUATION
    result = blended(
        color, blendFactor(color, backdrop, sourceOffset, sourceColors, sourceAlphas), backdrop,
        blendFactor(color, backdrop, destinationOffset, destinationColors, destinationAlphas));
#elif BLENDED || PEELED
    result = over(premultiplied(color), backdrop);
#else
    result = vec4(color.rgb, 1.0);
#endif
}
