#version 330 core
#include <tidemark/fragment.glsl>
#include <tidemark/light.glsl>

uniform vec4 albedo; // the water's colour and opacity

void main() {
    vec3 facet = normalize(cross(dFdx(from_eye), Y_UP * dFdy(from_eye)));
    vec3 V = -normalize(from_eye);
    float rim = sat(1.0 - dot(facet, V));
    vec3 base = albedo.rgb + 0.08 * rim * rim;
    emit_pixel(lit(Material(LAMBERT, base, 0.35, 0.0, 0.5), facet, V), albedo.a);
}
