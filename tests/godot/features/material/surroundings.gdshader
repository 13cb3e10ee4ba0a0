shader_type spatial;
void fragment() {
    ALBEDO = vec3(0.7, 0.6, 0.3);
    METALLIC = 0.6;
    ROUGHNESS = 0.4;
    RADIANCE = vec4(0.2, 0.9, UV.y, 0.7);
    IRRADIANCE = vec4(1.0, 0.0, 0.3, 0.5);
}
