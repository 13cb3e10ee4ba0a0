#version 300 es
precision highp float;
in vec3 place, facing;
uniform vec3 cameraPosition, tide_towardSun;
uniform vec3 deep, sky;
out vec4 color;

void main() {
    vec3 normal = normalize(facing);
    vec3 eye = normalize(cameraPosition - place);
    float fresnel = pow(1.0 - clamp(dot(normal, eye), 0.0, 1.0), 3.0);
    float glint = pow(max(dot(reflect(-eye, normal), tide_towardSun), 0.0), 60.0);
    color = vec4(mix(deep, sky, fresnel) + glint, mix(0.9, 1.0, fresnel));
}
