shader_type spatial;
render_mode unshaded;
uniform float whole = 1;
uniform uint count = 3;
uniform ivec2 cells = ivec2(010, 0x4);
uniform bvec2 shown = bvec2(true, false);
uniform mat2 turn = mat2(vec2(0.8, 0.6), vec2(-0.6, 0.8));
uniform mat3 unset;
uniform vec4 unset_color : source_color;
void fragment() {
    ivec2 cell = ivec2(UV * vec2(cells));
    uint bits = (uint(cell.x) * 2654435761u + uint(cell.y) * 0x9e37u) >> count;
    float tiny = 1e-20 * 1e19;
    ALBEDO = vec3(float(bits & 7u) / 8., abs(turn * UV).x * .5f * whole, float(cell.x % 3) * 2.5E-1);
    ALBEDO *= shown.x && !shown.y ? unset_color.a : 0.0;
    ALBEDO += unset * vec3(0.3) + tiny * 3.0;
    ALBEDO.r = clamp(pow(ALBEDO.r, 2), 0, 1);
}
