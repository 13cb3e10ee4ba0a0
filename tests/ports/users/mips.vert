#version 300 es
in vec3 position;
in vec2 uv;
uniform mat4 modelMatrix, viewMatrix, projectionMatrix;
uniform float height, time;
out vec2 place;
out vec3 world;
void main() {
    place = uv;
    world = (modelMatrix * vec4(position, 1.0)).xyz;
    world.y += height * sin(2.0 * world.x + time) * cos(1.5 * world.z);
    gl_Position = projectionMatrix * viewMatrix * vec4(world, 1.0);
}
