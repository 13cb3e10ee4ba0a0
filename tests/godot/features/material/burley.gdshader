shader_type spatial;
render_mode diffuse_burley, specular_schlick_ggx;
void fragment() {
    ALBEDO = vec3(0.8, 0.4, 0.2);
    ROUGHNESS = 0.2 + 0.7 * UV.y;
    METALLIC = step(0.5, fract(UV.x * 8.0 + 0.2)) * 0.8;
    SPECULAR = 0.8;
}
