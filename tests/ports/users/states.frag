varying vec2 place;
varying vec3 facing;
uniform vec4 tint;
void main() {
    gl_FragColor = tint * vec4(vec3(0.6 + 0.4 * normalize(facing).y), 0.4 + 0.6 * place.y);
}
