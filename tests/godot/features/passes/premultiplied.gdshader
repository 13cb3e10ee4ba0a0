shader_type spatial;
render_mode blend_premul_alpha;
void fragment() {
    ALBEDO = vec3(0.2, 0.8, 0.5);
    ALPHA = 0.6;
    PREMUL_ALPHA_FACTOR = UV.y;
}
