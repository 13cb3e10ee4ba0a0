shader_type spatial;
void fragment() {
    NORMAL = normalize(vec3(sin(UV.y * 9.0), 0.3, 1.0));
}
