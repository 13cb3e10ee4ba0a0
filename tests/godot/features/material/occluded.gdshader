shader_type spatial;
void fragment() {
    AO = fract(UV.y * 3.0 + 0.1);
    AO_LIGHT_AFFECT = UV.x;
    EMISSION = vec3(0.2, 0.0, 0.1);
}
