shader_type spatial;
render_mode unshaded;
uniform sampler2D blocky : filter_nearest, repeat_disable;
uniform sampler2D decoded : source_color, filter_linear;
uniform sampler2D mipped;
void fragment() {
    vec2 at = UV * 2.9 - 0.9;
    ALBEDO = vec3(texture(blocky, at).r, texture(decoded, at).g, textureLod(mipped, at, UV.y * 5.0).b);
}
