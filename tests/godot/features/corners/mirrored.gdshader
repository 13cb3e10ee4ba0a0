shader_type spatial;
void fragment() {
    ALBEDO = FRONT_FACING ? vec3(0.9, 0.1, 0.1) : vec3(0.1, 0.9, 0.1);
    NORMAL_MAP = vec3(0.8, 0.6, 1.0);
}
