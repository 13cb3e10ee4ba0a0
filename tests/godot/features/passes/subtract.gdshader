shader_type spatial;
render_mode blend_sub, unshaded;
void fragment() {
    ALBEDO = vec3(0.0, 0.2, 0.3);
}
