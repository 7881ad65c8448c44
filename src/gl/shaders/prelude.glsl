// What the shared shading code's names mean in GLSL.
#define LEAF
#define Mask bool
#define Real float
#define Real2 vec2
#define Real3 vec3
#define Color vec4

const float endless = 1e30;

float select(bool condition, float yes, float no) {
    return condition ? yes : no;
}

vec3 select(bool condition, vec3 yes, vec3 no) {
    return condition ? yes : no;
}

#ifdef UV_SETS
/// What a surface's vertices hand to its fragments.
struct Varyings {
    vec3 position;
    vec3 normal;
    vec4 color;
    vec3 weights;
    vec2 uvs[UV_SETS + 1];
};
#endif
