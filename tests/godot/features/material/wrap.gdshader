shader_type spatial;
render_mode diffuse_lambert_wrap, specular_disabled, ambient_light_disabled;
void fragment() {
    ROUGHNESS = 0.6;
}
