#version 100
precision highp float;
varying vec2 screen;
uniform float time;

float blend(float a, float b, float k) {
    float h = clamp(0.5 + 0.5 * (b - a) / k, 0.0, 1.0);
    return mix(b, a, h) - k * h * (1.0 - h);
}

float field(vec3 p) {
    float c = cos(time), s = sin(time);
    vec3 q = p;
    q.xy = mat2(c, s, -s, c) * q.xy;
    float ring = length(vec2(length(q.xz) - 1.0, q.y)) - 0.25;
    return min(blend(ring, length(p - vec3(0.5, 0.2, 0.0)) - 0.6, 0.3), p.y + 1.2);
}

void main() {
    vec3 ray = normalize(vec3(screen, -1.8)), p = vec3(0.0, 0.3, 3.5);
    float travelled = 0.0;
    for (int i = 0; i < 80; i++) {
        float d = field(p);
        if (d < 0.0005 || travelled > 12.0) break;
        p += d * ray;
        travelled += d;
    }
    vec2 e = vec2(0.01, 0.0);
    vec3 n = normalize(vec3(field(p + e.xyy), field(p + e.yxy), field(p + e.yyx)) - field(p));
    vec3 lit = (0.5 + 0.5 * n) * max(dot(n, vec3(0.5, 0.7, 0.5)), 0.15);
    gl_FragColor = vec4(mix(lit, vec3(0.6, 0.7, 0.9), smoothstep(4.0, 11.0, travelled)), 1.0);
}
