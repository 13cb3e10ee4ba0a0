#version 330 core
layout(location = 0) in vec3 aPos;
layout(location = 1) in vec3 aNormal;
layout(location = 2) in mat4 instanceMatrix;
layout(location = 6) in vec4 instanceColor;
layout(location = 7) in vec4 instanceCustom;
uniform mat4 model, view, projection;
uniform float time;
out Surface {
    vec3 normal;
    flat vec3 tint;
    flat int kind;
} surface;
void main() {
    mat4 world = model * instanceMatrix;
    surface.normal = transpose(inverse(mat3(world))) * aNormal;
    surface.tint = instanceColor.rgb;
    surface.kind = gl_InstanceID % 3;
    vec4 place = world * vec4(aPos, 1.0);
    place.y += instanceCustom.x * sin(time + instanceCustom.y);
    gl_Position = projection * view * place;
}
