#version 460
in vec3 direction;
uniform samplerCube sky;
uniform sampler3D cloud;
uniform sampler2DArray pages;
uniform sampler2D relief;
uniform int kind;
out vec4 color;
void main() {
    if (kind == 0) {
        color = texture(sky, direction);
    } else if (kind == 1) {
        color = vec4(0);
        for (float depth = 1; depth > 0.3; depth -= 0.25) color += texture(cloud, direction * depth) / 3;
    } else if (kind == 2) {
        color = texture(pages, vec3(direction.xy, 2 + 2 * direction.z));
    } else {
        color = 0.5 * (texture(relief, direction.xy) + textureGather(relief, direction.xz * 0.1 + 0.013, 1));
    }
}
