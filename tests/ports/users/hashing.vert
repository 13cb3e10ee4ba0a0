#version 300 es
in vec3 position;
uniform mat4 modelViewMatrix, projectionMatrix;
out vec2 place;
void main() {
    place = position.xz * 2.0;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}
