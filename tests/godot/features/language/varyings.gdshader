shader_type spatial;
varying vec3 place;
varying flat int side;
varying smooth mediump float weights[2];
varying mat2 frame;
varying vec3 glow;
varying bool is_dim;
float height() { return place.y; }
void vertex() {
    place = VERTEX;
    side = VERTEX_ID % 3;
    weights[0] = UV.x;
    weights[1] = UV.y;
    frame = mat2(UV, NORMAL.xy);
}
void fragment() {
    ALBEDO = vec3(weights[0] * weights[1], abs(frame[1].x), float(side) * 0.4);
    glow = vec3(height() + 0.5, 0.4, 0.8);
    is_dim = place.x > 0.2;
}
void light() {
    DIFFUSE_LIGHT += glow * (is_dim ? 0.3 : 1.0);
}
