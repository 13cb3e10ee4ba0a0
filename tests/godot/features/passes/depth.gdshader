shader_type spatial;
void vertex() {
    VERTEX *= 0.9;
}
void fragment() {
    vec4 clip = PROJECTION_MATRIX * vec4(VERTEX.xy, VERTEX.z - 1.0 - 0.5 * sin(UV.y * 20.0), 1.0);
    DEPTH = clip.z / clip.w;
    ALBEDO = vec3(0.1, 0.8, 0.8);
}
