shader_type spatial;
void fragment() {
    DEPTH = FRAGCOORD.z * 1.01;
}
