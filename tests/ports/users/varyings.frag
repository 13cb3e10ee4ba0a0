#version 150
noperspective in vec2 straight;
smooth in vec2 curved;
flat in float corner;
out vec4 color;
void main() {
    color = vec4(0.5 + 4.0 * (straight - curved), 0.7 * corner + 0.1 * float(gl_PrimitiveID & 3), 1.0);
}
