shader_type spatial;
void light() {
    DIFFUSE_LIGHT += vec3(0.2, 0.6, 0.1);
    ALPHA = 0.5 + 0.5 * dot(NORMAL, LIGHT);
}
