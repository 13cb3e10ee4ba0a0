shader_type spatial;
uniform sampler2D maps[2] : source_color, filter_nearest;
void fragment() {
    ALBEDO = mix(texture(maps[0], UV).rgb, texture(maps[1], UV.yx).bgr, 0.5);
}
