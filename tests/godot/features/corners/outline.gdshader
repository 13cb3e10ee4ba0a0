shader_type spatial;
render_mode unshaded;
uniform sampler2D normals : hint_normal_roughness_texture, filter_nearest;
void vertex() {
    VERTEX.z += 0.4;
}
void fragment() {
    ALBEDO = texture(normals, SCREEN_UV + vec2(0.125, 0.0)).rgb;
}
