// What the rays of all volumes share.
flat in vec2 slab;
out vec4 result;

/// The pixel's centre, with 1 as z.
vec3 pixel;
/// The ray's unit direction in view space, and its z for each unit of distance.
vec3 heading;
float depthPerLength;
/// The most that any volume's values bent in the last stride.
float bend;

/// A premultiplied colour at one distance; `endless` where there is none.
struct Sighting {
    float distance;
    vec4 color;
};

/// A sample, and its entry in the table's sums.
struct Sample {
    float place;
    float entry;
    ivec4 sums;
};
