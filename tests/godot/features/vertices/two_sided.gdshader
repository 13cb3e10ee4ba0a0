shader_type spatial;
render_mode cull_disabled;
void fragment() {
    if (fract(UV.y * 4.0) < 0.4) { discard; }
    ALBEDO = FRONT_FACING ? vec3(0.9, 0.5, 0.2) : vec3(0.2, 0.5, 0.9);
}
