shader_type spatial;
void fragment() {
    ALBEDO = vec3(0.8, 0.7, 0.9);
    ROUGHNESS = 0.4;
    METALLIC = 0.2;
    BACKLIGHT = vec3(0.1, 0.0, 0.0);
}
void light() {
    float facing = dot(NORMAL, LIGHT);
    DIFFUSE_LIGHT += LIGHT_COLOR / PI * ATTENUATION * ceil(facing * 3.0) * 0.25 + BACKLIGHT + UV.x * METALLIC;
    if (LIGHT_IS_DIRECTIONAL) {
        SPECULAR_LIGHT += ALBEDO.bgr * SPECULAR_AMOUNT * pow(max(dot(NORMAL, normalize(LIGHT + VIEW)), 0.0), 8.0 / ROUGHNESS) * 0.3;
    }
}
