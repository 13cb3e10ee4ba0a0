shader_type spatial;
render_mode depth_draw_never;
void fragment() {
    ALBEDO = vec3(0.6, 0.2, 0.7);
}
