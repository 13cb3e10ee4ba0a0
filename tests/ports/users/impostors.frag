#version 410
in vec2 offset;
in vec3 centre;
uniform mat4 projectionMatrix;
uniform vec3 tint;
layout(location = 0) out vec4 color;
void main() {
    float rest = 1 - dot(offset, offset);
    if (rest < 0) discard;
    vec4 clip = projectionMatrix * vec4(centre + vec3(offset, sqrt(rest)), 1);
    gl_FragDepth = fma(clip.z / clip.w, 0.5, 0.5);
    color = vec4(tint * sqrt(rest) + 5 * (1 - gl_FragCoord.z) * gl_FragCoord.w, 1);
}
