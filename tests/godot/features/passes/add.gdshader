shader_type spatial;
render_mode blend_add, unshaded;
void fragment() {
    ALBEDO = vec3(0.5, 0.2, 0.0);
    ALPHA = UV.y;
}
