shader_type spatial;
render_mode unshaded;
int steps_from(int n) {
    int steps = 0;
    while (true) {
        if (n <= 1) { return steps; }
        n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        steps++;
    }
    return -1;
}
void cut(vec2 at) {
    if (distance(at, vec2(0.5)) < 0.06) { discard; }
}
void fragment() {
    cut(UV);
    int column = int(UV.x * 16.0);
    highp float sum = 0.0;
    int i = 0;
    do {
        if (++i == 2) { continue; }
        if (i > column) { break; }
        sum += 0.08;
    } while (i < 12);
    ALBEDO = vec3(sum, float(steps_from(column)) / 20.0, 0.0);
    switch (int(UV.y * 6.0)) {
        case 1:
            ALBEDO.b += 0.3;
        case 2:
            ALBEDO.b += 0.3;
            break;
        default:
            ALBEDO *= 0.5;
            break;
    }
}
