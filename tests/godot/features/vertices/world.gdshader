shader_type spatial;
render_mode world_vertex_coords;
varying vec3 place;
void vertex() {
    VERTEX.x += 0.08 * sin(VERTEX.y * 9.0);
    NORMAL.y += 0.5;
    place = VERTEX - NODE_POSITION_WORLD;
}
void fragment() {
    ALBEDO = place + 0.5;
}
