#include "scale.glsl"
struct Light {
    vec3 color;
    float power;
};
uniform Light lights[2];
