shader_type spatial;
render_mode unshaded;
uniform sampler2D depths : hint_depth_texture, filter_nearest;
void fragment() {
    vec4 behind = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, texture(depths, SCREEN_UV).r, 1.0);
    ALBEDO = vec3(0.6, 0.3, 0.1) * (VERTEX.z - behind.z / behind.w);
}
