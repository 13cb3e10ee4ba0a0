shader_type spatial;
uniform sampler2D heights : filter_linear;
void vertex() {
    VERTEX += NORMAL * (texture(heights, UV).r - 1.0) * 0.1 * (1.0 + sin(TIME));
    NORMAL.x *= 0.4;
}
