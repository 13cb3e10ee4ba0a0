#version 330 core
// Two scrolling noise textures, multiplied, lift a grid and tint its crests. Unlit.
#include <tidemark/vertex.glsl>

uniform sampler2D noise_1;
uniform sampler2D noise_2;
uniform float mesh_size;     // the metres that one tile of noise covers
uniform float noise_1_speed; // metres a second
uniform float noise_2_speed;
uniform bool has_noise_offset_1; // a fixed offset stops the scrolling
uniform bool has_noise_offset_2;
uniform vec2 noise_offset_1;
uniform vec2 noise_offset_2;
uniform float noise_interference_factor; // the power of the two noises' product
uniform float max_wave_height;

out float crest;

vec2 scrolled(float speed) {
    float moved = time * speed;
    return vec2(moved - mesh_size * trunc(moved / mesh_size));
}

float noise_at(sampler2D noise, vec2 place) {
    return textureLod(noise, place * (1.0 / mesh_size), 0.0).r;
}

void main() {
    vec3 world = to_world(position);
    vec2 offset_1 = has_noise_offset_1 ? noise_offset_1 : scrolled(noise_1_speed);
    vec2 offset_2 = has_noise_offset_2 ? noise_offset_2 : scrolled(noise_2_speed);
    float first = noise_at(noise_1, world.xz + offset_1);
    float second = noise_at(noise_2, world.xz + offset_2);
    // pow(0, 0) is undefined.
    crest = noise_interference_factor > 0.0 ? pow(first * second, noise_interference_factor) : 1.0;
    world.y += crest * max_wave_height;
    emit_vertex(world);
}
