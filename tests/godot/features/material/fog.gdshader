shader_type spatial;
void fragment() {
    FOG = vec4(0.1, 0.3, 0.6, UV.y);
    LIGHT_VERTEX.x += 6.0;
    ROUGHNESS = 0.4;
    METALLIC = 0.7;
}
