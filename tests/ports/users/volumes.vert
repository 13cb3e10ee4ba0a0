#version 460
in vec3 position;
uniform mat4 modelViewMatrix, projectionMatrix;
uniform sampler2D relief;
out vec3 direction;
void main() {
    direction = position;
    vec3 moved = position * (0.9 + 0.2 * texture(relief, 0.2 * position.xy).r);
    gl_Position = projectionMatrix * modelViewMatrix * vec4(moved, 1);
}
