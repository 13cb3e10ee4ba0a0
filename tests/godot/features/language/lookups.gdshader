shader_type spatial;
render_mode unshaded;
uniform sampler2D map : filter_linear_mipmap;
float fetched(sampler2D from, vec2 at) {
    return texelFetch(from, ivec2(at * vec2(textureSize(from, 1))), 1).r;
}
void fragment() {
    ALBEDO.r = UV.y < 0.5 ? fetched(map, UV * 0.99) : textureGather(map, UV, 1).z;
    ALBEDO.g = textureGrad(map, UV, vec2(0.125, 0.0), vec2(0.0, 0.125)).g;
    ALBEDO.b = textureProjLod(map, vec3(UV, 0.5), 0.0).b * float(textureQueryLevels(map)) / 6.0;
}
