#version 330
in vec3 position;
in vec2 uv;
in vec4 tangent, instanceColor, instanceCustom;
in mat4 instanceMatrix;
uniform mat4 modelViewMatrix, projectionMatrix;
uniform float clock;
out vec2 place;
out vec4 shade;

void main() {
    place = uv + clock * instanceCustom.xy;
    shade = instanceColor * (0.75 + 0.25 * tangent);
    gl_Position = projectionMatrix * modelViewMatrix * instanceMatrix * vec4(position, 1);
}
