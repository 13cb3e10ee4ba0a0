shader_type spatial;
render_mode cull_disabled;
void fragment() {
    ALBEDO = vec3(0.9, 0.3, 0.1);
    ALPHA = UV.y;
}
