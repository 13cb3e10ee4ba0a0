varying vec3 vNormal, vView;
uniform vec3 ramp[STOPS];
void main() {
    vec3 n = normalize(vNormal), v = normalize(vView);
    float at = acos(clamp(dot(n, v), 0.0, 1.0)) / radians(90.0) * float(STOPS - 1);
    int stop = min(int(at), STOPS - 2);
    vec3 bent = refract(-v, n, 0.75);
    gl_FragColor = vec4(mix(ramp[stop], ramp[stop + 1], at - float(stop)) + 0.2 * tanh(bent.yyy + 0.3), 1.0);
    #include <colorspace_fragment>
}
