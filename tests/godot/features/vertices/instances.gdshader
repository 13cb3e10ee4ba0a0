shader_type spatial;
varying vec3 origin;
void vertex() {
    VERTEX.y *= 0.6 + INSTANCE_CUSTOM.x;
    COLOR.b = float(INSTANCE_ID) * 0.3;
    origin = NODE_POSITION_WORLD;
}
void fragment() {
    ALBEDO = COLOR.rgb;
    EMISSION = abs(origin - MODEL_MATRIX[3].xyz);
}
