shader_type spatial;
#include "res://lib/bumps.gdshaderinc"
uniform vec3 tint : source_color = vec3(0.2, 0.6, 0.9);

void fragment() {
    ALBEDO = tint;
    NORMAL_MAP = texture(bumps, UV).rgb;
}
