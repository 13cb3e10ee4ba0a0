#version 150
in vec3 position;
in vec2 uv;
uniform mat4 modelViewMatrix, projectionMatrix;
noperspective out vec2 straight;
smooth out vec2 curved;
flat out float corner;
void main() {
    straight = curved = uv;
    corner = float(gl_VertexID % 5) / 4.0;
    gl_Position = projectionMatrix * modelViewMatrix * vec4(position, 1.0);
}
