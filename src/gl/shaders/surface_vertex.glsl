layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec4 color;
#if UV_SETS > 0
layout(location = 3) in vec2 uvs[UV_SETS];
#endif

out Varyings fromVertex;

void main() {
    gl_Position = toGl * vec4(position, 1.0);
#if POINTS
    gl_PointSize = pointWidth(pointSize / gl_Position.w);
#endif
    fromVertex.position = position;
    fromVertex.normal = unit(normalToView * normal);
    fromVertex.color = color;
    fromVertex.weights = vec3(0.0);
#if UV_SETS > 0
    for (int set = 0; set < UV_SETS; ++set) {
        fromVertex.uvs[set] = uvs[set];
    }
#endif
}
