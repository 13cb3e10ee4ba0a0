#version 320 es
precision highp float;
in vec3 world;
in mat2 turn;
in float bands[3];
out vec4 color;
void main() {
    vec2 spun = turn * vec2(0.6, 0.8);
    float wave = sin(bands[gl_FragCoord.x < 128.0 ? 0 : 2]);
    color = vec4(0.5 + 0.5 * wave, atan(spun.y, abs(spun.x) + 0.1) / 3.2 + 0.5, gl_FragCoord.z, 1.0);
}
