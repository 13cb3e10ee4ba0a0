#version 330 core
#include <tidemark/fragment.glsl>

uniform vec2 tide_resolution;
uniform sampler2D tide_screenTexture;
uniform sampler2D tide_viewDepthTexture;
uniform sampler2D tide_reflectionTexture;

uniform sampler2D offset_map; // R and G move the lookups
uniform float perturbation;   // the size of the ripples, in clip space
uniform float depth_bias;     // taken off the water's depth, as a share of far
uniform float shore_falloff;  // the power of the water's depth in the shore's fade
uniform float shore_scale;    // how quickly the shore fades
uniform float reflection_strength;

in vec3 mirror_clip;
in vec2 ripple_uv;

// From clip space, after the divide, to a picture's UV.
const vec2 TO_UV = vec2(0.5, 0.5 * Y_UP);

// From 0 at the shore to 1, by the way from the water to the ground along the ray.
float deepness() {
    float far = tide_cameraRange.y;
    float to_water = length(from_eye) * (1.0 / far);
    float ground_depth = texelFetch(tide_viewDepthTexture, ivec2(gl_FragCoord.xy), 0).r;
    float to_ground = ground_depth < far ? to_water * ground_depth * gl_FragCoord.w : 1.0;
    float gap = to_ground - depth_bias - to_water;
    // The gap is negative along every shore, where GLSL's pow is undefined.
    return sat(pow(abs(gap), shore_falloff) * (far * shore_scale));
}

void main() {
    // The ripple is added before each divide by w, so it fades with distance.
    vec2 ripple = (2.0 * texture(offset_map, ripple_uv).rg - 1.0) * perturbation;
    vec2 above = 0.5 + TO_UV * (mirror_clip.xy + ripple) / mirror_clip.z;
    vec3 color = textureLod(tide_reflectionTexture, above, 0.0).rgb * reflection_strength;
    float deep = deepness();
    if (deep < 1.0) {
        vec2 below = gl_FragCoord.xy * (1.0 / tide_resolution) + TO_UV * ripple * gl_FragCoord.w;
        color = mix(textureLod(tide_screenTexture, below, 0.0).rgb, color, deep);
    }
    emit_pixel(color, 1.0);
}
