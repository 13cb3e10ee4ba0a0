// What every effect's fragment shader shares.
#include <tidemark/common.glsl>

uniform vec2 tide_cameraRange; // near and far

in vec3 from_eye;

layout(location = 0) out vec4 frame_color;

void emit_pixel(vec3 color, float alpha) {
    frame_color = vec4(color, alpha);
}
