#version 300 es
in vec3 position;
uniform mat4 projectionMatrix, modelViewMatrix;
out vec2 place;

void main() {
    place = position.xz;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}
