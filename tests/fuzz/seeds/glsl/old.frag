/* A comment. */
#version 120
#extension GL_EXT_gpu_shader4 : enable
#define TWICE(x, y) (x + \
 x * y) // why
#include "rest.glsl"
#line 7 "other"
varying vec2 uv; uniform sampler2D texture;
void main() { gl_FragColor = TWICE(texture2D(texture, uv), round(HALF)) * __LINE__; }

#pragma once
#define HALF 0.5
float round(float x) { return floor(x + HALF); }
