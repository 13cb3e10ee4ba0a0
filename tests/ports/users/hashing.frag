#version 300 es
precision highp float;
precision highp int;
in vec2 place;
uniform uint seed;
uniform int octaves;
out vec4 color;

vec2 hash(ivec2 cell) {
    uvec2 v = uvec2(cell) * 1664525u + seed;
    v += v.yx * 22695477u;
    v ^= v >> 16;
    v += v.yx * 1103515245u;
    return unpackUnorm2x16(v.x ^ (v.y >> 7));
}

float cells(vec2 p, out vec2 nearest) {
    float best = 9.0;
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++) {
            ivec2 cell = ivec2(floor(p)) + ivec2(x, y);
            float d = distance(p, vec2(cell) + hash(cell));
            if (d >= best) continue;
            best = d;
            nearest = hash(cell.yx);
        }
    return best;
}

void main() {
    vec2 tint, unused;
    float sum = cells(place, tint);
    for (int i = 1; i < octaves; i++) sum += cells(place * exp2(float(i)), unused) / float(1 << i);
    color = vec4(vec3(tint, 0.5) * sum, 1.0);
}
