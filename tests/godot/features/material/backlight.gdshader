shader_type spatial;
void fragment() {
    ALBEDO = vec3(0.4, 0.7, 0.2);
    BACKLIGHT = vec3(0.8, 0.5, 0.1);
}
