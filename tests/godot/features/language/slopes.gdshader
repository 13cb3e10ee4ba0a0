shader_type spatial;
render_mode unshaded;
void fragment() {
    vec3 facet = normalize(cross(dFdy(VERTEX), dFdx(VERTEX)));
    ALBEDO = vec3(facet.xy * 0.5 + 0.5, fwidth(SCREEN_UV.y) * VIEWPORT_SIZE.y * FRAGCOORD.y / 256.0);
}
