shader_type spatial;
render_mode unshaded;
uniform vec2 list[2];
uniform float after = 0.3;
uniform vec2 pair = vec2(0.9, 0.1);
uniform sampler2D elsewhere;
uniform vec3 color = vec3(0.6, 0.8, 0.2);
uniform float packed = 0.7;
uniform float last[2];
void fragment() {
    ALBEDO = vec3(list[min(int(UV.y * 8.0), 6)], 0.2 * -(-UV.x) + 0.2);
}
