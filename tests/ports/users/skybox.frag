#version 330
in vec3 direction;
uniform samplerCube sky;
out vec4 color;
void main() {
    color = texture(sky, direction);
}
