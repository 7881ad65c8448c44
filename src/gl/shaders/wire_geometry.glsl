// Gives each fragment the weights of its triangle's corners.
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;

in Varyings fromVertex[];
out Varyings fromTriangle;

void main() {
    for (int corner = 0; corner < 3; ++corner) {
        gl_Position = gl_in[corner].gl_Position;
        fromTriangle = fromVertex[corner];
        fromTriangle.weights = vec3(corner == 0, corner == 1, corner == 2);
        EmitVertex();
    }
}
