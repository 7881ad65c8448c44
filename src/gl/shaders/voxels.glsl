// The one way in which the OpenGL back end reaches voxels. There is a copy for each volume.

/// The filtered texel at a voxel index, which is clamped to the volume.
vec4 sample_N(vec3 at) {
#if STACKED_N || BRICKED_N
    at = textureAxes_N * clamp(at, vec3(0.0), lastVoxel_N);
#endif
#if BRICKED_N
    // Bricks share a layer of voxels with their neighbours, so filtering leaves no seams.
    vec3 brick = min(floor(at / brickStep_N), bricks_N - 1.0);
    float number = (brick.z * bricks_N.y + brick.y) * bricks_N.x + brick.x + 0.5;
    vec3 slot = floor(vec3(mod(number, slots_N.x), mod(number / slots_N.x, slots_N.y),
                           number / (slots_N.x * slots_N.y)));
    at += slot * brickSize_N - brick * brickStep_N;
#endif
    vec3 coordinate = (at + 0.5) * perTexel_N;
#if STACKED_N
    float layer = floor(at.z);
    return mix(textureLod(voxels_N, vec3(coordinate.xy, layer), 0.0),
               textureLod(voxels_N, vec3(coordinate.xy, layer + 1.0), 0.0), at.z - layer);
#else
    return textureLod(voxels_N, coordinate, 0.0);
#endif
}

float texelValue_N(vec3 at) {
    return sample_N(at)[RGB_N == 1 ? 3 : 0];
}

/// The value in bins of the table.
float placeAt_N(vec3 at) {
    return texelValue_N(INTERPOLATE_N == 1 ? at : floor(at + 0.5)) * toBins_N.x + toBins_N.y;
}

/// The table's rows hold its sums, its points and its gradient opacities.
vec4 pointAt_N(float place) {
    return vec4(texelFetch(table_N, ivec2(binAt(place, lastBin_N), 1), 0)) / 255.0;
}

/// An RGB volume shows its own colours.
vec4 recolored_N(vec4 glow, vec3 at) {
    return RGB_N == 1 ? vec4(sample_N(at).rgb * glow.a, glow.a) : glow;
}

/// As a layer's texture argument.
vec4 texelAt_N(vec3 at, vec3 low, vec3 high) {
    float place = placeAt_N(at);
    vec4 texel = pointAt_N(place);
    texel.rgb = recolored_N(vec4(texel.rgb, 1.0), at).rgb;
    return isnan(place) ? vec4(0.0) : texel * withinVolume(at, low, high);
}
