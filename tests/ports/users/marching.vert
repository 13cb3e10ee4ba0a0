#version 100
attribute vec3 position;
varying vec2 screen;
void main() {
    screen = position.xz * vec2(1.78, -1.0);
    gl_Position = vec4(position.x, -position.z, 0.0, 1.0);
}
