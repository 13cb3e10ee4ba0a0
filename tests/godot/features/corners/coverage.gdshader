shader_type spatial;
render_mode alpha_to_coverage_and_one;
void fragment() {
    ALPHA = step(0.5, fract(UV.y * 3.0));
}
