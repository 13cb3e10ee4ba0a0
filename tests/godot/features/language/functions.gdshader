shader_type spatial;
render_mode unshaded;
void fragment() {
    float whole;
    float part = modf(UV.x * 5.0, whole);
    vec2 bytes = unpackUnorm4x8(packUnorm4x8(vec4(UV, 0.0, 1.0))).xy;
    vec3 bent = refract(-VIEW, normalize(NORMAL), 0.75);
    float ones = float(bitCount(int(whole) + 3) + findMSB(int(UV.y * 9.0)));
    ALBEDO = vec3(tanh(part) * bytes.y, atan(bent.y, -bent.z) + 0.4, ones * 0.15);
    ALBEDO *= determinant(inverse(outerProduct(UV, UV) + mat2(1.0))) + 0.3;
}
