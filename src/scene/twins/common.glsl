// What both halves of every effect share. The renderer provides the uniforms that three.js also
// has, `time`, and those that start with tide_. The scene's "params" give the rest.

uniform float time;

// Whether rows, and with them dFdy and a drawn picture's V, run up the screen, as in OpenGL.
#ifndef Y_UP
#define Y_UP 1.0
#endif

const float TAU = 6.28318530717959;

float sat(float x) {
    return clamp(x, 0.0, 1.0);
}

float pow5(float x) {
    float square = x * x;
    return square * square * x;
}

// normalize() of a zero vector is undefined.
vec3 unit_or_zero(vec3 v) {
    return v * inversesqrt(max(dot(v, v), 1e-30));
}
