shader_type spatial;
void fragment() {
    ALBEDO = vec3(0.5, 0.6, 0.8);
    ROUGHNESS = 0.6;
    NORMAL_MAP = vec3(0.5 + 0.3 * sin(UV * vec2(50.0, 30.0)), 0.0);
    NORMAL_MAP_DEPTH = 0.8;
}
