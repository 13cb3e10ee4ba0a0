shader_type spatial;
render_mode depth_prepass_alpha, cull_disabled;
void fragment() {
    ALBEDO = vec3(0.3, 0.4, 0.9);
    ALPHA = min(UV.y * 2.0, 1.0);
}
