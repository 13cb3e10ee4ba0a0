#version 330 core
// Instanced blades that bend in the wind and away from a player. Toon-lit and two-sided.
#include <tidemark/vertex.glsl>

uniform sampler2D wind_noise; // R, G and B scale the wind's X, Y and Z
uniform vec3 wind_direction;
uniform float wind_strength;    // how far a full gust moves a tip, metres
uniform float wind_noise_size;  // tiles a metre
uniform float wind_noise_speed; // tiles a second
uniform vec3 player_position;
uniform float player_displacement_strength; // how far the player pushes a tip, metres
uniform float player_displacement_size;     // the radius of that push

out vec2 blade_uv; // y is 0 at the tip and 1 at the root
flat out vec3 blade_normal;

// The original's smoothstep(radius, 0, x), whose reversed edges GLSL leaves undefined.
float fall(float radius, float x) {
    float s = radius > 0.0 ? sat(1.0 - x * (1.0 / radius)) : 0.0;
    return s * s * (3.0 - 2.0 * s);
}

// The original multiplies by the transpose where it means the inverse. That undoes a rotation, but
// repeats a scale.
vec3 times_transpose(vec3 v) {
    v = v * mat3(modelMatrix);
    return tide_isInstanced ? v * mat3(instanceMatrix) : v;
}

void main() {
    vec3 world = to_world(position);
    vec2 drift = normalize(wind_direction.xz) * wind_noise_speed * (time + uv.y * 0.4);
    vec3 noise = textureLod(wind_noise, world.xz * wind_noise_size - drift, 0.0).rgb;
    vec3 gust = noise * (normalize(wind_direction) * wind_strength);

    vec3 away = (world - player_position) * vec3(1.0, -0.3, 1.0);
    float near = fall(player_displacement_size, length(away));
    float level = fall(1.0, abs(player_position.y - world.y + 0.3));
    vec3 push = unit_or_zero(away) * (near * level * player_displacement_strength);

    vec3 bend = (1.0 - uv.y) * times_transpose(push + gust * (1.0 - 0.7 * near));
    blade_uv = uv;
    blade_normal = world_normal(vec3(0.0, 1.0, 0.0));
    emit_vertex(world + direction_to_world(bend));
}
