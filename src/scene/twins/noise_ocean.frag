#version 330 core
#include <tidemark/fragment.glsl>

uniform vec4 color_dark;  // of the deepest trough
uniform vec4 color_light; // of the highest crest

in float crest;

void main() {
    emit_pixel(mix(color_dark.rgb, color_light.rgb, crest), 1.0);
}
