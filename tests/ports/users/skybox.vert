#version 330
in vec3 position;
uniform mat4 projectionMatrix, viewMatrix;
out vec3 direction;
void main() {
    direction = position;
    // Exactly on the far plane, and clipped at the sides.
    gl_Position = (projectionMatrix * mat4(mat3(viewMatrix)) * vec4(position, 1)).xyww;
}
