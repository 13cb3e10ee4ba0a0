shader_type spatial;
void fragment() {
    ALBEDO = vec3(0.1, 0.2, 0.6);
    ROUGHNESS = 0.8;
    RIM = 0.7;
    RIM_TINT = UV.y;
}
