#version 120
varying vec2 place;
varying vec3 facing;
uniform vec3 sides[2] = vec3[2](vec3(0.9, 0.3, 0.1), vec3(0.2, 0.6, 1));
void main() {
    if (length(fract(place * vec2(8, 4)) - 0.5) < 0.36) discard;
    vec3 n = faceforward(normalize(facing), vec3(0, 0, -1), facing);
    float stripe = step(2.0, mod(gl_FragCoord.x + 2.0 * gl_FragCoord.y + 0.25, 8.0));
    gl_FragColor.rgb = sides[int(gl_FrontFacing)] * n.z * (0.6 + 0.4 * stripe);
    gl_FragColor.a = 1.0;
}
