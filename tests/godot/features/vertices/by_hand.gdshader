shader_type spatial;
render_mode skip_vertex_transform, ensure_correct_normals;
void vertex() {
    VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX * 0.8, 1.0)).xyz;
    NORMAL = MODELVIEW_NORMAL_MATRIX * NORMAL;
}
