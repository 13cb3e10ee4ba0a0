shader_type spatial;
render_mode vertex_lighting;
void vertex() {
    ROUGHNESS = 0.6;
}
void fragment() {
    ALBEDO = vec3(0.7, 0.3, 0.3);
    SPECULAR = 1.0;
}
