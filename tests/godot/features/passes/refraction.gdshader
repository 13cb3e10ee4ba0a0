shader_type spatial;
render_mode unshaded;
uniform sampler2D behind : hint_screen_texture, filter_linear_mipmap, repeat_disable;
void fragment() {
    ALBEDO = textureLod(behind, SCREEN_UV - NORMAL.xy * 0.05, max(UV.y * 6.0 - 2.0, 0.0)).bgr;
}
