shader_type spatial;
void fragment() {
    ALBEDO = vec3(0.4, 0.05, 0.05);
    NORMAL_MAP = vec3(0.6, 0.7, 1.0);
    CLEARCOAT = 1.0;
    CLEARCOAT_ROUGHNESS = 3.0;
}
