#version 330 core
in Surface {
    vec3 normal;
    flat vec3 tint;
    flat int kind;
} surface;
struct Light {
    vec3 toward;
    vec3 color;
};
uniform Light lights[2];
out vec4 color;
void main() {
    vec3 sum = vec3(0.05);
    for (int i = 0; i < lights.length(); ++i)
        sum += lights[i].color * max(dot(normalize(surface.normal), lights[i].toward), 0.0);
    switch (surface.kind) {
    case 0: sum = sum.bgr;
    case 1: sum *= 0.8; break;
    default: sum = sqrt(sum);
    }
    color = vec4(sum * surface.tint, 1.0);
}
