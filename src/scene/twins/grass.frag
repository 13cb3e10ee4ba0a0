#version 330 core
#include <tidemark/fragment.glsl>
#include <tidemark/light.glsl>

uniform vec4 top_color;
uniform vec4 bottom_color;
uniform bool has_albedo_texture; // it replaces the gradient, and its alpha cuts the blade out
uniform sampler2D albedo_texture;
uniform float alpha_cutoff;
uniform bool alpha_to_coverage; // with multisampling, it takes the cutoff's place
uniform int tide_samples;
uniform float ambient_occlusion_factor; // how much darker the root is
uniform float specular_strength;        // at the tip

in vec2 blade_uv;
flat in vec3 blade_normal; // both sides have the same

void main() {
    vec3 top = top_color.rgb;
    vec3 bottom = bottom_color.rgb;
    float coverage = 1.0;
    if (has_albedo_texture) {
        vec4 texel = texture(albedo_texture, blade_uv);
        if (alpha_to_coverage && tide_samples > 1) {
            coverage = texel.a;
        } else if (texel.a < alpha_cutoff) {
            discard;
        }
        top = bottom = texel.rgb;
    }
    float v = blade_uv.y;
    vec3 base = mix(mix(top, bottom, v), bottom * (1.0 - ambient_occlusion_factor), pow5(v));
    float specular = 0.5 * specular_strength * (1.0 - v);
    vec3 V = -normalize(from_eye);
    emit_pixel(lit(Material(TOON, base, 0.4, 0.0, specular), blade_normal, V), coverage);
}
