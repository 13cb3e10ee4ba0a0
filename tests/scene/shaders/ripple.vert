#version 330
// ripple.hlsl, written in GLSL.
in vec4 Position;
in vec2 Place;
uniform mat4 WorldViewProjection;
uniform float Time;
out vec2 place;

void main() {
    gl_Position = WorldViewProjection * (Position + vec4(0, 0.2 * sin(3 * Position.x + Time), 0, 0));
    place = Place;
}
