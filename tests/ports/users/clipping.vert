#version 320 es
in vec3 position;
uniform mat4 modelMatrix, viewMatrix, projectionMatrix;
out vec3 world;
out mat2 turn;
out float bands[3];
void main() {
    world = vec3(modelMatrix * vec4(position, 1));
    turn = mat2(position.x, position.z, -position.z, position.x) * 0.2;
    for (int i = 0; i < 3; i++) bands[i] = world[i] * float(i + 1);
    gl_Position = projectionMatrix * viewMatrix * vec4(world, 1);
}
