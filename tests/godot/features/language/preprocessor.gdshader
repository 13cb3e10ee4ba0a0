shader_type spatial;
#include "shapes.gdshaderinc"
#include "res://shapes.gdshaderinc"
#define BANDS 5
#define TINT(name, amount) (name##_tint * (amount))
#define WAVE(x) \
    (0.5 + 0.5 * sin(x))
#define ALIAS WAVE
const vec3 warm_tint = vec3(1.0, 0.6, 0.2);
void fragment() {
#if CURRENT_RENDERER == RENDERER_FORWARD_PLUS && defined(BANDS) && BANDS / 2 == 2
    ALBEDO = TINT(warm, ALIAS(UV.y * float(BANDS) * TAU));
#elif 1
    ALBEDO = vec3(0.0);
#else
#error never
#endif
#undef BANDS
#ifndef BANDS
    ALBEDO.b = checks(UV * 8.0);
#endif
}
