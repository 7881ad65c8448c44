// Rectangles on the screen, as a strip of four vertices for each instance.
layout(location = 0) in vec4 rectangle;
layout(location = 1) in vec2 slabPlanes;

flat out vec2 slab;

void main() {
    vec2 corner = mix(rectangle.xy, rectangle.zw, vec2(gl_VertexID & 1, gl_VertexID >> 1));
    gl_Position = vec4(2.0 * corner / frameSize - 1.0, 0.0, 1.0);
    slab = slabPlanes;
}
