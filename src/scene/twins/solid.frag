#version 330 core
#include <tidemark/fragment.glsl>
#include <tidemark/light.glsl>

uniform vec4 albedo;
uniform bool has_albedo_texture;
uniform sampler2D albedo_texture;
uniform float roughness;
uniform float metallic;
uniform float specular;
uniform bool unshaded;

in vec3 surface_normal;
in vec2 scaled_uv;

void main() {
    vec3 base = albedo.rgb;
    if (has_albedo_texture) {
        base *= texture(albedo_texture, scaled_uv).rgb;
    }
    vec3 color = lit(Material(BURLEY, base, roughness, metallic, specular),
                     normalize(surface_normal), -normalize(from_eye));
    emit_pixel(unshaded ? base : color, 1.0);
}
