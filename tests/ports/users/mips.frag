#version 300 es
precision highp float;
in vec2 place;
in vec3 world;
uniform highp sampler2D picture;
out vec4 color;
void main() {
    vec2 at = place * 5.0;
    vec4 plain = texture(picture, at), biased = texture(picture, at, 1.5);
    switch (int(gl_FragCoord.x) / 44) {
    case 0: color = plain; break;
    case 1: color = biased; break;
    case 2: color = textureLod(picture, at, 4.0 * place.y); break;
    case 3: color = textureGrad(picture, at, vec2(0.1 * place.y, 0.0), vec2(0.0, 0.02)); break;
    case 4: color = texelFetch(picture, ivec2(gl_FragCoord.xy) % textureSize(picture, 1), 1); break;
    default: color = textureProjLodOffset(picture, vec3(at, 2.0), 0.0, ivec2(3, -2));
    }
}
