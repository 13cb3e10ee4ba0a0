#version 330 core
// Godot's StandardMaterial3D, for terrain, rocks and floating things.
#include <tidemark/vertex.glsl>

uniform vec2 uv_scale;

out vec3 surface_normal;
out vec2 scaled_uv;

void main() {
    surface_normal = world_normal(normal);
    scaled_uv = uv * uv_scale;
    emit_vertex(to_world(position));
}
