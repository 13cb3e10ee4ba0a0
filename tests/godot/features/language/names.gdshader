shader_type spatial;
uniform float input = 0.3;
uniform vec3 light = vec3(0.2, 0.5, 0.9);
uniform float time = 0.7;
uniform vec3 color = vec3(0.1, 0.0, 0.2);
struct sample { float length; vec2 filter; };
float noise1(float x) { return fract(x * 3.0); }
float main(float step) { return floor(step + 0.5) + step; }
void fragment() {
    sample half = sample(length(UV), UV);
    float gl_thing = noise1(half.length);
    float distance = distance(half.filter, vec2(0.5));
    float output = length(UV) * distance;
    ALBEDO = light * gl_thing + vec3(output, input * time, main(UV.x) * 0.2) + color;
}
