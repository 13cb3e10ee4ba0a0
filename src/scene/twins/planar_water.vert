#version 330 core
// A level mirror that fades into what lies under it along the shore. Unlit and opaque.
#include <tidemark/vertex.glsl>

uniform mat4 tide_reflectionMatrix;
uniform float tiling; // tiles of the offset map across the mesh's UVs
uniform vec2 scroll_direction;
uniform float scroll_speed; // thousandths of a UV a second

out vec3 mirror_clip; // x, y and w, as the mirrored camera sees the point
out vec2 ripple_uv;

void main() {
    vec3 world = to_world(position);
    mirror_clip = (tide_reflectionMatrix * vec4(world, 1.0)).xyw;
    ripple_uv = (uv + scroll_direction * scroll_speed * time / 1000.0) * tiling;
    emit_vertex(world);
}
