shader_type spatial;
void fragment() {
    ALBEDO = vec3(0.6);
    METALLIC = 1.0;
    ROUGHNESS = 0.55;
    ANISOTROPY = 0.8;
    ANISOTROPY_FLOW = vec2(0.8, 0.6);
}
