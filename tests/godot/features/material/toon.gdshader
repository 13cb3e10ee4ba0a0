shader_type spatial;
render_mode diffuse_toon, specular_toon;
void fragment() {
    ALBEDO = vec3(0.2, 0.5, 0.3);
    ROUGHNESS = 0.2;
}
