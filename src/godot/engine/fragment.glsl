// The fragment half: fragment(), and then the cut-outs, the normal, the light and the fog.

layout(location = 0) out vec4 gd_result;
layout(location = 1) out vec3 tide_baseColor;
layout(location = 2) out vec3 tide_worldNormal;

#ifdef GD_HAS_fragment
void fragment();
#endif

// The frame is used as it was interpolated, as MikkTSpace asks. The map's blue is ignored.
void gd_bend_normal() {
#ifdef GD_NORMAL_MAP
    vec2 lean = NORMAL_MAP.xy * 2.0 - 1.0;
    float upright = sqrt(max(1.0 - dot(lean, lean), 0.0));
    NORMAL = mix(NORMAL, TANGENT * lean.x + BINORMAL * lean.y + NORMAL * upright, NORMAL_MAP_DEPTH);
#endif
    NORMAL = normalize(NORMAL);
#ifdef GD_ANISOTROPY
    if (ANISOTROPY > 0.01) {
        mat2x3 axes = mat2x3(normalize(TANGENT), normalize(BINORMAL));
        TANGENT = normalize(axes * ANISOTROPY_FLOW);
        BINORMAL = normalize(axes * vec2(-ANISOTROPY_FLOW.y, ANISOTROPY_FLOW.x));
    }
#endif
}

void main() {
#ifdef GD_HAS_fragment
    fragment();
#endif
    VIEW = -normalize(LIGHT_VERTEX);
#ifndef GD_MODE_shadow_to_opacity
    gd_cut_out();
#endif
    vec3 plain_normal = normalize(NORMAL);
    gd_bend_normal();

#ifdef GD_MODE_unshaded
    vec3 color = ALBEDO;
#else
    vec3 color = gd_shade(plain_normal);
#endif
#ifdef GD_MODE_shadow_to_opacity
#ifdef GD_MODE_unshaded
    ALPHA = min(ALPHA, 0.0);
#endif
    if (tide_pass == GD_COLOR_PASS) gd_scissor();
#endif
#if defined(GD_USES_FOG) && !defined(GD_MODE_fog_disabled)
    color = mix(color, FOG.rgb, FOG.a);
#endif

#ifdef GD_TRANSPARENT
#if defined(GD_MODE_alpha_to_coverage) || defined(GD_MODE_alpha_to_coverage_and_one)
    // Vulkan, unlike OpenGL, turns alpha into coverage even of a single sample.
    if (tide_samples == 1 && tide_pass == GD_COLOR_PASS && ALPHA < 0.5) discard;
#endif
    gd_result = vec4(color * PREMUL_ALPHA_FACTOR, ALPHA);
#else
    gd_result = vec4(color * PREMUL_ALPHA_FACTOR, 1.0);
#endif
#if defined(GD_STOCK_PREPASS)
    gl_FragDepth = tide_pass == GD_COLOR_PASS ? DEPTH : gl_FragCoord.z;
#elif defined(GD_USES_DEPTH)
    gl_FragDepth = DEPTH;
#endif
    tide_baseColor = ALBEDO;
    tide_worldNormal = mat3(INV_VIEW_MATRIX) * NORMAL;
}
