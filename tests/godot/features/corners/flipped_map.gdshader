shader_type spatial;
render_mode cull_disabled;
void fragment() {
    if (FRONT_FACING) { discard; }
    NORMAL_MAP = vec3(0.8, 0.3, 1.0);
    ROUGHNESS = UV.y * 3.0 - 1.0;
    METALLIC = UV.x * 3.0 - 1.0;
}
