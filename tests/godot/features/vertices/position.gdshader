shader_type spatial;
void vertex() {
    POSITION = PROJECTION_MATRIX * MODELVIEW_MATRIX * vec4(VERTEX, 1.0);
    POSITION.y += 0.2 * VERTEX.x;
    POSITION.z = mix(POSITION.z, CLIP_SPACE_FAR, 0.01);
}
