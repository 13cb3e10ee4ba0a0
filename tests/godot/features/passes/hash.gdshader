shader_type spatial;
void fragment() {
    ALBEDO = vec3(0.9, 0.1, 0.1);
    ALPHA = UV.y < 0.4 ? 0.0 : 1.0;
    ALPHA_HASH_SCALE = 1.0;
}
