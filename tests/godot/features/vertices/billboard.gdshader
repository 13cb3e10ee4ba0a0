shader_type spatial;
void vertex() {
    mat4 facing = MAIN_CAM_INV_VIEW_MATRIX;
    facing[3] = MODEL_MATRIX[3];
    MODELVIEW_MATRIX = VIEW_MATRIX * facing;
    MODELVIEW_NORMAL_MATRIX = mat3(MODELVIEW_MATRIX);
    PROJECTION_MATRIX[1][1] *= 0.97;
}
void fragment() {
    ALBEDO = vec3(UV, 0.5);
}
