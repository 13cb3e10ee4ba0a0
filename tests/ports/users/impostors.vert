#version 410
in vec3 position;
uniform mat4 modelViewMatrix, projectionMatrix;
out vec2 offset;
out vec3 centre;
void main() {
    offset = position.xz * vec2(1, -1);
    centre = modelViewMatrix[3].xyz;
    gl_Position = projectionMatrix * vec4(centre + vec3(offset, 0), 1);
}
