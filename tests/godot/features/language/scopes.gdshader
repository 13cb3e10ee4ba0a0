shader_type spatial;
group_uniforms look.colors;
uniform vec3 plain : source_color = vec3(0.9, 0.4, 0.2);
instance uniform vec4 own : source_color, instance_index(2) = vec4(0.3, 0.7, 0.5, 1.0);
instance uniform vec3 own_given : source_color;
group_uniforms;
global uniform vec4 everyones : source_color;
global uniform float level : hint_range(-1.0, 1, 0.1);
uniform int pick : hint_enum("Plain", "Own:1") = 1;
void fragment() {
    float at = UV.y * 4.0;
    ALBEDO = at < 1.5 ? plain : (at < 2.0 ? own.rgb : (at < 2.5 ? own_given : everyones.rgb));
    ALBEDO *= level * float(pick);
}
