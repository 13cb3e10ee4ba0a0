shader_type spatial;
render_mode unshaded;
void fragment() {
    vec3 world = (INV_VIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
    vec4 back = INV_PROJECTION_MATRIX * vec4(SCREEN_UV * 2.0 - 1.0, FRAGCOORD.z, 1.0);
    vec3 parts[] = {(world - CAMERA_POSITION_WORLD) * -0.08, CAMERA_DIRECTION_WORLD,
                    back.xyz / back.w - NODE_POSITION_VIEW + 0.5, MODEL_NORMAL_MATRIX[0] + EYE_OFFSET,
                    vec3(EXPOSURE / E, float(CAMERA_VISIBLE_LAYERS) / 2e6, FRAGCOORD.w * 5.0),
                    vec3(float(VIEW_INDEX + VIEW_MONO_LEFT), float(VIEW_RIGHT), float(OUTPUT_IS_SRGB))};
    ALBEDO = abs(parts[clamp(int(UV.y * 9.0) - 1, 0, 5)]);
}
