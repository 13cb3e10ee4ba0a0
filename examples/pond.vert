#version 300 es
// Rings that spread from the middle of a pond.
in vec3 position;
uniform mat4 modelMatrix, viewMatrix, projectionMatrix;
uniform float time;
uniform float height, wavelength;
out vec3 place, facing;

float lift(vec2 at) {
    float radius = length(at);
    return height * sin(6.2832 * (radius / wavelength - 0.5 * time)) * exp(-0.3 * radius);
}

void main() {
    place = (modelMatrix * vec4(position, 1.0)).xyz;
    place.y += lift(place.xz);
    vec2 step = vec2(0.05, 0.0);
    facing = vec3(lift(place.xz - step.xy) - lift(place.xz + step.xy), 2.0 * step.x,
                  lift(place.xz - step.yx) - lift(place.xz + step.yx));
    gl_Position = projectionMatrix * viewMatrix * vec4(place, 1.0);
}
