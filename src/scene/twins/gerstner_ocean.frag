#version 330 core
#include <tidemark/fragment.glsl>
#include <tidemark/light.glsl>
#include <tidemark/sky.glsl>

uniform vec4 albedo;
uniform float roughness;
uniform float metallic;
uniform float specular;
uniform float sky_reflection; // how much of the sky the water mirrors at grazing angles

uniform bool has_normal_map_1;
uniform bool has_normal_map_2;
uniform sampler2D normal_map_1;
uniform sampler2D normal_map_2;
uniform float normal_map_strength;

uniform vec4 foam_color;
uniform float foam_strength;  // the most that foam covers the water
uniform float foam_threshold; // it starts where the surface shrinks to this share
uniform float foam_softness;  // the further shrinking at which it is full
uniform bool has_foam_noise;
uniform sampler2D foam_noise;

in vec3 wave_normal;
in float jacobian;
in vec2 normal_uv_1, normal_uv_2, foam_uv;

// The maps are green-up, and V runs along +Z.
vec3 tilt(sampler2D map, vec2 uv) {
    vec2 n = 2.0 * texture(map, uv).rg - 1.0;
    return normal_map_strength * vec3(n.x, 0.0, -n.y);
}

vec3 shading_normal() {
    vec3 N = normalize(wave_normal);
    if (has_normal_map_1) {
        N += tilt(normal_map_1, normal_uv_1);
    }
    if (has_normal_map_2) {
        N += tilt(normal_map_2, normal_uv_2);
    }
    return has_normal_map_1 || has_normal_map_2 ? normalize(N) : N;
}

float foam_cover() {
    float pinch = (foam_threshold - jacobian) / foam_softness;
    if (has_foam_noise) {
        pinch -= texture(foam_noise, foam_uv).r;
    }
    return foam_strength * sat(pinch);
}

void main() {
    vec3 N = shading_normal();
    vec3 V = -normalize(from_eye);
    float foam = foam_strength > 0.0 ? foam_cover() : 0.0;
    vec3 base = mix(albedo.rgb, foam_color.rgb, foam);
    vec3 color = lit(Material(BURLEY, base, roughness, metallic, specular), N, V);
    if (sky_reflection > 0.0) {
        float mirrored = 0.02 + 0.98 * pow5(1.0 - sat(dot(N, V)));
        color = mix(color, sky(reflect(-V, N)), sky_reflection * mirrored * (1.0 - foam));
    }
    emit_pixel(color, 1.0);
}
