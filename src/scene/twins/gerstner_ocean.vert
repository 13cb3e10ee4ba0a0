#version 330 core
// A sum of Gerstner and sine waves, with normal maps, foam and a reflected sky.
#include <tidemark/vertex.glsl>

// The scene's "defines" give the two counts.
#if WAVES_COUNT > 0
struct Wave {
    vec2 direction;
    float steepness, wavelength;
};
uniform Wave waves[WAVES_COUNT];
#endif
#if SINE_WAVES_COUNT > 0
struct SineWave {
    vec2 direction;
    float amplitude, wavelength, speed;
};
uniform SineWave sine_waves[SINE_WAVES_COUNT];
#endif

uniform float gravity;            // sets the Gerstner waves' speeds
uniform bool normalize_steepness; // scales the steepnesses down to a sum of 1

uniform vec2 normal_map_1_direction;
uniform float normal_map_1_speed; // metres a second
uniform float normal_map_1_scale; // tiles a metre
uniform vec2 normal_map_2_direction;
uniform float normal_map_2_speed;
uniform float normal_map_2_scale;
uniform float foam_noise_scale;

out vec3 wave_normal;
out float jacobian; // the area that a unit square of the level sea is pinched to
out vec2 normal_uv_1, normal_uv_2, foam_uv;

vec3 offset = vec3(0.0);
vec3 tangent = vec3(1.0, 0.0, 0.0);
vec3 binormal = vec3(0.0, 0.0, 1.0);

// `sway` is 1 for a Gerstner wave, whose water circles, and 0 for one that only rises and falls.
void add_wave(vec2 direction, float k, float speed, float amplitude, float sway) {
    vec2 D = normalize(direction);
    float angle = dot(k * D, position.xz) - mod(k * speed * time, TAU);
    vec3 reach = amplitude * vec3(sway * D.x, 1.0, sway * D.y);
    offset += reach * vec3(cos(angle), sin(angle), cos(angle));
    vec3 change = vec3(-sin(angle), cos(angle), -sin(angle));
    tangent += k * D.x * reach * change;
    binormal += k * D.y * reach * change;
}

vec2 scrolled(vec2 rest, vec2 direction, float speed, float scale) {
    return (rest - unit_or_zero(vec3(direction, 0.0)).xy * speed * time) * scale;
}

void main() {
#if WAVES_COUNT > 0
    float total = 0.0;
    for (int i = 0; i < WAVES_COUNT; i++) {
        total += waves[i].steepness;
    }
    for (int i = 0; i < WAVES_COUNT; i++) {
        float k = TAU / waves[i].wavelength;
        float steepness = waves[i].steepness / (normalize_steepness ? max(total, 1.0) : 1.0);
        add_wave(waves[i].direction, k, sqrt(gravity / k), steepness / k, 1.0);
    }
#endif
#if SINE_WAVES_COUNT > 0
    for (int i = 0; i < SINE_WAVES_COUNT; i++) {
        SineWave wave = sine_waves[i];
        add_wave(wave.direction, TAU / wave.wavelength, wave.speed, wave.amplitude, 0.0);
    }
#endif
    vec3 up = cross(binormal, tangent);
    wave_normal = world_normal(up);
    jacobian = up.y;

    vec3 rest = to_world(position);
    normal_uv_1 = scrolled(rest.xz, normal_map_1_direction, normal_map_1_speed, normal_map_1_scale);
    normal_uv_2 = scrolled(rest.xz, normal_map_2_direction, normal_map_2_speed, normal_map_2_scale);
    foam_uv = rest.xz * foam_noise_scale;
    emit_vertex(rest + direction_to_world(offset));
}
