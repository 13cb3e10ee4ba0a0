shader_type spatial;
render_mode unshaded;
uniform sampler2D white;
uniform sampler2D black : hint_default_black;
uniform sampler2D clear : hint_default_transparent;
uniform sampler2D level : hint_normal;
uniform sampler2D flow : hint_anisotropy;
uniform sampler3D volume : hint_default_black;
uniform samplerCube sky : hint_default_black;
uniform sampler2DArray layers;
void fragment() {
    vec4 texels[] = {texture(white, UV), texture(black, UV), texture(clear, UV), texture(level, UV),
                     texture(flow, UV), texture(volume, UV.xyx), texture(sky, NORMAL), texture(layers, UV.xyx)};
    vec4 texel = texels[clamp(int(UV.y * 12.0) - 2, 0, 7)];
    ALBEDO = texel.rgb * 0.6 + texel.a * 0.2 + vec3(textureSize(white, 0).xyx) * 0.03;
}
