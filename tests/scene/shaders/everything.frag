#version 330
#include "lib/lights.glsl"
in vec2 place;
in vec4 shade;
uniform sampler2D maps[2];
uniform sampler2DArray layers;
uniform vec3 tint;
uniform float time;
out vec4 color;

void main() {
    vec3 texel = texture(maps[1], place * SCALE).rgb * texture(layers, vec3(place, LAYER)).rgb;
    color = shade * vec4(texel + 0.1 * time * tint + lights[1].color * lights[1].power, 1);
}
