// What ALPHA cuts away after fragment().

#if defined(GD_USES_ALPHA_ANTIALIASING_EDGE) || defined(GD_USES_ALPHA_TEXTURE_COORDINATE)
#define GD_SOFT_EDGE
#endif

#ifdef GD_USES_ALPHA_HASH_SCALE
// Wyman and McGuire's hashed alpha testing.
float gd_hash(float a, float b) {
    return fract(1.0e4 * sin(17.0 * a + 0.1 * b) * (0.1 + abs(sin(13.0 * b + a))));
}

float gd_cell_hash(vec3 point, float level) {
    vec3 cell = floor(exp2(level) * point);
    return gd_hash(gd_hash(cell.x, cell.y), cell.z);
}

float gd_hashed_threshold() {
    vec3 point = (inverse(MODEL_MATRIX) * INV_VIEW_MATRIX * vec4(LIGHT_VERTEX, 1.0)).xyz;
    float pixel = max(length(dFdx(point)), length(dFdy(point)));
    float level = log2(1.0 / (ALPHA_HASH_SCALE * pixel));
    float finer = fract(level);
    float x = mix(gd_cell_hash(point, floor(level)), gd_cell_hash(point, ceil(level)), finer);

    // A blend of two even hashes is spread as a trapezium. Its integral evens it out again.
    float slope = min(finer, 1.0 - finer);
    float corner = 2.0 * slope * (1.0 - slope);
    float even = x < slope         ? x * x / corner
                 : x < 1.0 - slope ? (x - 0.5 * slope) / (1.0 - slope)
                                   : 1.0 - (1.0 - x) * (1.0 - x) / corner;
    return clamp(even, 0.00001, 1.0);
}
#endif

#ifdef GD_SOFT_EDGE
// Alpha becomes a ramp one pixel wide, after making up for what mips have thinned.
float gd_soft_edge() {
    float edge = ALPHA_ANTIALIASING_EDGE;
#ifdef GD_USES_ALPHA_SCISSOR_THRESHOLD
    edge = gd_saturate(edge + ALPHA_SCISSOR_THRESHOLD);
#endif
    vec2 across = dFdx(ALPHA_TEXTURE_COORDINATE), down = dFdy(ALPHA_TEXTURE_COORDINATE);
    float level = 0.5 * log2(max(max(dot(across, across), dot(down, down)), 1.0));
    float alpha = ALPHA * (1.0 + 0.25 * level);
    return gd_saturate((alpha - edge) / max(fwidth(alpha), 0.0001) + 0.5);
}
#endif

void gd_scissor() {
#ifdef GD_USES_ALPHA_SCISSOR_THRESHOLD
    if (ALPHA < ALPHA_SCISSOR_THRESHOLD) discard;
#endif
}

void gd_cut_out() {
    gd_scissor();
#ifdef GD_USES_ALPHA_HASH_SCALE
    if (ALPHA < gd_hashed_threshold()) discard;
#endif
#if defined(GD_SOFT_EDGE)
    ALPHA = gd_soft_edge();
#elif defined(GD_USES_ALPHA_SCISSOR_THRESHOLD) || defined(GD_USES_ALPHA_HASH_SCALE)
    ALPHA = 1.0;
#endif
#if defined(GD_MODE_depth_prepass_alpha) || defined(GD_SOFT_EDGE)
    if (tide_pass == GD_DEPTH_PREPASS && ALPHA < 0.99) discard;
    if (tide_pass == GD_SHADOW_PASS && ALPHA < 0.1) discard;
#endif
}
