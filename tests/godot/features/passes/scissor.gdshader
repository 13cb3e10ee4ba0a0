shader_type spatial;
render_mode cull_disabled;
void fragment() {
    ALPHA = 0.5 + 0.5 * sin(UV.y * 25.0);
    ALPHA_SCISSOR_THRESHOLD = 0.4;
}
