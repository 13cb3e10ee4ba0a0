shader_type spatial;
render_mode depth_test_disabled;
void vertex() {
    VERTEX.z -= 1.0;
}
