shader_type spatial;
void fragment() {
    ALBEDO = vec3(0.9, 0.8, 0.1);
    ALPHA = 0.5 + 0.5 * sin(SCREEN_UV.y * 90.0);
    ALPHA_SCISSOR_THRESHOLD = 0.2;
    ALPHA_ANTIALIASING_EDGE = 0.3;
    ALPHA_TEXTURE_COORDINATE = FRAGCOORD.xy * 2.0;
}
