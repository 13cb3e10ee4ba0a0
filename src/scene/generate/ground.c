/* A colour texture for the object's own mesh, painted by height and slope through its UVs. */
#include "scene/generate/colors.h"
#include "scene/generate/cover.h"
#include "scene/generate/generator.h"
#include "scene/generate/noise.h"

typedef struct {
    int size, seed;
    scene_color steep_color;
    double steep_slope, mottle, mottle_size, wobble;
} ground_settings;

#define AT(member) PARAM_HAS_DEFAULT, offsetof(ground_settings, member)
static const field_spec ground_fields[] = {
    {"color_ramp", FIELD_LIST, PARAM_REQUIRED, 0, "Colours by world Y", .low = 1,
     .high = MAX_RAMP_STOPS, .record = &ramp_stop_record},
    {"wobble", FIELD_NUMBER, AT(wobble), "Metres that the ramp's heights wander", NOT_NEGATIVE,
     .initial = {0.5}},
    {"steep_color", FIELD_COLOR, AT(steep_color), "Of bare rock", .initial = {0.45, 0.42, 0.38, 1}},
    {"steep_slope", FIELD_NUMBER, AT(steep_slope), "Degrees from which it is bare; 180 is never",
     .high = 180, .initial = {40}},
    {"mottle", FIELD_NUMBER, AT(mottle), "How much the brightness varies", FRACTION,
     .initial = {0.2}},
    {"mottle_size", FIELD_NUMBER, AT(mottle_size), "Metres across a blotch", POSITIVE,
     .initial = {8}},
    SIDE_FIELD("size", offsetof(ground_settings, size), 512),
    SEED_FIELD(offsetof(ground_settings, seed)),
};
#undef AT

/* Rock fades in over this many degrees on each side of steep_slope. */
#define ROCK_FADE 6.0

typedef struct {
    const ground_settings *settings;
    color_ramp ramp;
    noise_field blotches;
    double bare_below, covered_above; /* the normal's Y */
    texture *image;
} painter;

static void flatten(void *user, const mesh_vertex *vertex, dvec3 position, double *x, double *y) {
    const painter *paint = user;
    (void)position;
    *x = (double)vertex->uv[0] * paint->settings->size;
    *y = (double)vertex->uv[1] * paint->settings->size;
}

static void paint_texel(void *user, const flat_triangle *triangle, int column, int row) {
    const painter *paint = user;
    const ground_settings *settings = paint->settings;
    dvec3 at;
    dvec3 normal;
    if (!cover_sample(triangle, column + 0.5, row + 0.5, &at, &normal)) {
        return;
    }
    const double wander = noise_at(&paint->blotches, -at.z, at.x);
    const double blotch = noise_at(&paint->blotches, at.x + at.y, at.z + 2 * at.y);
    const scene_color cover = ramp_at(&paint->ramp, at.y + settings->wobble * wander);
    const double covered =
        settings->steep_slope < 180
            ? smooth_step(paint->bare_below, paint->covered_above, normal.y + wander / 10)
            : 1;
    color_store(paint->image, column, row,
                color_brighten(color_lerp(settings->steep_color, cover, covered),
                               1 + settings->mottle * blotch));
}

static const void *make_ground(const generator_call *call) {
    const ground_settings *settings = call->settings;
    painter paint = {settings, .blotches = noise_natural(settings->seed, settings->mottle_size, 5),
                     .bare_below = cos_turns(fmin(settings->steep_slope + ROCK_FADE, 180) / 360),
                     .covered_above = cos_turns(fmax(settings->steep_slope - ROCK_FADE, 0) / 360)};
    if (!ramp_read(call->node, &paint.ramp)) {
        return NULL;
    }
    paint.image = texture_create(settings->size, settings->size, 4, 8);
    if (!paint.image) {
        return made(call, NULL);
    }
    for (int i = 0; i < settings->size * settings->size; i++) {
        color_store(paint.image, i % settings->size, i / settings->size, settings->steep_color);
    }
    const cover_plan plan = {settings->size,
                             call->object->mesh,
                             call->object->transform,
                             flatten,
                             paint_texel,
                             &paint,
                             1};
    if (!cover_walk(&plan, call->node->error)) {
        asset_release(paint.image);
        return blamed(call->node, NULL);
    }
    return paint.image;
}

static double count_texels(const void *given) {
    const ground_settings *settings = given;
    return settings->size * settings->size;
}

const generator ground_generator = {"ground",
                                    ASSET_TEXTURE,
                                    "Colours for the object's own mesh, by height and slope",
                                    RECORD_OF(ground_fields),
                                    sizeof(ground_settings),
                                    .make = make_ground,
                                    .reads_subject = true,
                                    .measure = count_texels};
