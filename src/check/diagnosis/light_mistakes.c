/* Lights in other units, and a frame converted for a wider screen. */
#include "check/diagnosis/mistakes.h"

static const dvec3 srgb_to_p3[3] = {
    {0.822462, 0.177538, 0}, {0.033194, 0.966806, 0}, {0.017083, 0.072397, 0.910520}};
static const dvec3 p3_to_srgb[3] = {
    {1.224940, -0.224940, 0}, {-0.042057, 1.042057, 0}, {-0.019638, -0.078636, 1.098274}};

static const struct {
    const dvec3 *rows;
    const char *explanation;
} gamuts[] = {
    {srgb_to_p3, "the frame was converted to Display P3, as screenshots of a wide screen are; read "
                 "it from the engine, in sRGB"},
    {p3_to_srgb, "the frame was taken for Display P3, and converted to sRGB"},
    {srgb_to_rec2020, "the frame was converted to the primaries of Rec. 2020; save it in sRGB"}};

/* One light alone is a setting to fit. */
static void try_factor_of_pi(cause_search *search, bool is_lacking) {
    const scene *world = search->base->world;
    candidate *guess = world->sun.present && world->ambient.energy > 0
                           ? search_propose(search, "light", 0.5)
                           : NULL;
    if (guess) {
        guess->world->sun.energy *= is_lacking ? 1 / PI : PI;
        guess->world->ambient.energy *= is_lacking ? 1 / PI : PI;
        text_add(&guess->explanation, "the sun and the ambient light are pi times too %s",
                 is_lacking ? "dim; in three.js, a light's intensity is pi times the scene's energy"
                            : "bright");
        search_submit(search, guess);
    }
}

void try_light_mistakes(cause_search *search) {
    try_factor_of_pi(search, true);
    try_factor_of_pi(search, false);
    for (size_t i = 0; i < COUNT_OF(gamuts) && !search->base->gamut; i++) {
        candidate *guess = search_propose(search, "wide_gamut", 0.5);
        if (guess) {
            guess->gamut = gamuts[i].rows;
            text_add(&guess->explanation, "%s", gamuts[i].explanation);
            search_submit(search, guess);
        }
    }
}
