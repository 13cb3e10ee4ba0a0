shader_type spatial;
render_mode unshaded, cull_disabled;
varying flat int corner;
void vertex() {
    corner = VERTEX_ID;
    VERTEX = vec3(VERTEX.x * 0.6 + VERTEX.z * 0.3, 0.4 * sin(UV.y * 5.0), 0.0);
}
void fragment() {
    ALBEDO = vec3(UV, float(corner % 4) / 3.0);
    ALPHA = 0.8;
}
