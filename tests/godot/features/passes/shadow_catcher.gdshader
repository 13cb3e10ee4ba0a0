shader_type spatial;
render_mode shadow_to_opacity;
void fragment() {
    ALBEDO = vec3(0.9, 0.0, 0.0);
    ALPHA = 0.9;
}
