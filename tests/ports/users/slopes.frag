#version 300 es
precision highp float;
in vec2 place;
in vec3 world;
out vec4 color;
void main() {
    vec3 normal = normalize(cross(dFdx(world), dFdy(world)));
    vec2 grid = abs(fract(place * 6.0) - 0.5) / fwidth(place * 6.0);
    color = vec4((0.5 + 0.5 * normal) * (0.5 + 0.5 * min(min(grid.x, grid.y), 1.0)), 1.0);
}
