shader_type spatial;
render_mode blend_mul, unshaded, depth_draw_always;
void fragment() {
    ALBEDO = vec3(UV, 0.3);
    ALPHA = 0.5;
}
