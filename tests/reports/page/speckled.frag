#version 300 es
precision highp float;
in vec2 place;
uniform float tint;
out vec4 color;

// No two GPUs agree on the speckles. </ol><script>alert(1)</script>
void main() {
    float speckle = fract(sin(dot(place, vec2(17.3, 61.9))) * 41233.7);
    color = vec4(place.y < 0.0 && place.x < 0.0 ? vec3(speckle) : vec3(tint, 0.3, 0.4), 1.0);
}
