shader_type spatial;
render_mode unshaded;
struct band { vec3 color; float edges[2]; };
const int COUNT = 3;
const float[] STOPS = {0.2, 0.45, 0.7};
uniform float gains[COUNT];
uniform vec3[2] tints : source_color;
float[2] around(float middle) { return float[2](middle - 0.1, middle + 0.1); }
float twice(float x) { return 2.0 * x; }
vec2 twice(vec2 x) { return x + x; }
void paint(const band strip, float at, inout vec3 color, out bool hit) {
    hit = at > strip.edges[0] && at < strip.edges[1];
    if (hit) { color = strip.color; }
}
void fragment() {
    vec3 color = vec3(twice(UV) * 0.1, twice(0.1));
    float shifts[3], spare = 0.0;
    shifts = {0.0, 0.02, spare};
    for (int i = 0; i < STOPS.length(); i++) {
        bool hit;
        paint(band(tints[i % 2] * gains[i], around(STOPS[i] + shifts[i])), UV.y, color, hit);
    }
    ALBEDO = color;
}
