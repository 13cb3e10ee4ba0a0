varying vec3 vNormal, vView;
uniform float swell;
void main() {
    vec4 seen = modelViewMatrix * vec4(position + normal * swell * sin(8.0 * uv.y), 1.0);
    vNormal = normalMatrix * normal;
    vView = -seen.xyz;
    gl_Position = projectionMatrix * seen;
}
