#version 330
in vec2 place;
uniform vec3 Tint;
uniform sampler2D Picture;
out vec4 color;

void main() {
    color = vec4(Tint * texture(Picture, place).rgb, 1);
}
