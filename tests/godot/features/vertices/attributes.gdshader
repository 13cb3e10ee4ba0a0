shader_type spatial;
render_mode unshaded;
void vertex() {
    UV = UV * 0.5 + UV2;
    COLOR.a = BINORMAL.y * TANGENT.x;
}
void fragment() {
    ALBEDO = UV2.y < 0.25 ? COLOR.rgb : vec3(UV, COLOR.a * 0.5 + 0.5);
}
