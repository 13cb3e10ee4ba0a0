#include "check/diagnosis/light_model.h"

#include <string.h>

enum { MOST_PIXELS = 1024, LEAST_PIXELS = 100, TERMS = 6, GGX_LOBES = 48, LOBES = GGX_LOBES + 24 };

/* Errors are in levels. Rounding alone leaves 0.29. three.js's standard material leaves 0.64 on
 * grass, and 1.14 on a sea, where it widens the highlight as the normal turns.
 */
#define MOST_ERROR 1.5
/* A pixel that is further from a fit is at an edge or in a penumbra, and there may be a few. */
#define FAR_OFF 3.0
#define MOST_FAR_OFF 0.2
/* A light model may take from the diffuse terms what it mirrors: three.js's leaves 0.92 to 0.95. */
#define LEAST_GAIN 0.88
#define MOST_GAIN 1.03
#define EXPLAINED_SHARE 0.9

/* One channel of one pixel, in linear light. */
typedef struct {
    double sky, sun;         /* the ambient light, and the sun times n.l */
    double ambient, diffuse; /* those times the base colour */
    double n_l, n_v, n_h, v_h;
    double reference, captured;
    double slope; /* levels for each unit of light */
    int channel;
} lit_value;

typedef struct {
    float (*base)[4], (*normal)[4], (*position)[4], (*light)[4];
    uint32_t (*ids)[4];
} surfaces;

static dvec3 vector_of(const float value[4]) {
    return (dvec3){value[0], value[1], value[2]};
}

static double light_channel(const scene *world, scene_color color, double energy, int c) {
    const double value = c == 0 ? color.r : c == 1 ? color.g : color.b;
    return energy * (world->linear ? srgb_decode(value) : value);
}

static int add_pixel(const scene *world, const surfaces *drawn, size_t i, levels captured,
                     lit_value *out) {
    const dvec3 normal = vector_of(drawn->normal[i]);
    const dvec3 to_sun = dvec3_scale(dvec3_unit(world->sun.direction), -1);
    const dvec3 to_eye =
        dvec3_unit(dvec3_sub(world->camera.position, vector_of(drawn->position[i])));
    const dvec3 halfway = dvec3_unit(dvec3_add(to_sun, to_eye));
    int count = 0;
    for (int c = 0; c < 3; c++) {
        const double base = drawn->base[i][c];
        lit_value one = {.sky =
                             light_channel(world, world->ambient.color, world->ambient.energy, c),
                         .n_l = clamp_double(dvec3_dot(normal, to_sun), 0, 1),
                         .n_v = clamp_double(dvec3_dot(normal, to_eye), 0, 1),
                         .n_h = clamp_double(dvec3_dot(normal, halfway), 0, 1),
                         .v_h = clamp_double(dvec3_dot(to_eye, halfway), 0, 1),
                         .reference = drawn->light[i][c],
                         .captured = level_to_light(captured.rgb[c], world->linear),
                         .channel = c};
        one.ambient = base * one.sky;
        const bool is_shadowed = one.reference <= one.ambient * 1.001;
        one.sun = is_shadowed
                      ? 0
                      : one.n_l * light_channel(world, world->sun.color, world->sun.energy, c);
        one.diffuse = base * one.sun;
        one.slope = 1 / (level_to_light(captured.rgb[c] + LEVEL, world->linear) - one.captured);
        if (captured.rgb[c] < WHITE) {
            out[count++] = one;
        }
    }
    return count;
}

static int gather(const judged_part *part, const surfaces *drawn, const wrong_object *object,
                  lit_value *values) {
    const pixel_region box = object->box;
    const size_t area = (size_t)(box.right - box.left) * (size_t)(box.bottom - box.top);
    int count = 0;
    for (size_t k = 0; k < (size_t)16 * MOST_PIXELS && k < area && count <= 3 * (MOST_PIXELS - 1);
         k++) {
        const size_t place = k * 2654435761U % area;
        const size_t across = (size_t)(box.right - box.left);
        const size_t i = ((size_t)box.top + place / across) * (size_t)part->capture.width +
                         (size_t)box.left + place % across;
        if (drawn->ids[i][0] == (uint32_t)object->index && !part->capture.color[i].ignored) {
            count += add_pixel(part->what.world, drawn, i, part->capture.color[i], values + count);
        }
    }
    return count;
}

static double lobe_at(const lit_value *at, int lobe) {
    const double fresnel = 0.04 + 0.96 * portable_pow(1 - at->v_h, 5);
    if (lobe >= GGX_LOBES) {
        const double shininess = 30 * portable_exp2((lobe - GGX_LOBES - 10) / 2.5);
        return fresnel * (shininess + 2) / 8 * portable_pow(at->n_h, shininess);
    }
    const double roughness = (lobe + 3) / 50.0;
    const double a2 = roughness * roughness * roughness * roughness;
    const double spread = at->n_h * at->n_h * (a2 - 1) + 1;
    const double masking = at->n_l * sqrt(a2 + (1 - a2) * at->n_v * at->n_v) +
                           at->n_v * sqrt(a2 + (1 - a2) * at->n_l * at->n_l);
    return fresnel * a2 / (spread * spread) * 0.5 / fmax(masking, 1e-6);
}

/* The lobes, and then the faults that must not pass for one: a factor on each channel of the whole
 * colour, or of the base colour. */
enum { TINT_OF_ALL = LOBES, TINT_OF_BASE, MODELS };

/* Returns what the terms are to add up to. */
static double find_terms(const lit_value *at, int model, double terms[TERMS]) {
    if (model < LOBES) {
        terms[0] = at->ambient;
        terms[1] = at->diffuse;
        terms[2] = at->sun * lobe_at(at, model);
        /* The ambient light, mirrored by a Fresnel term of any usual shape. */
        const double grazing = (1 - at->n_v) * (1 - at->n_v);
        terms[3] = at->sky;
        terms[4] = at->sky * grazing;
        terms[5] = at->sky * grazing * grazing;
        return at->captured;
    }
    memset(terms, 0, TERMS * sizeof *terms);
    terms[at->channel] = model == TINT_OF_ALL ? at->reference : at->ambient + at->diffuse;
    return at->captured - at->reference;
}

typedef struct {
    double factors[TERMS];
    double error, far_share;
} lighting_fit;

/* The normal equations are positive definite, so they need no pivoting. */
static void solve(double rows[TERMS][TERMS + 1], double factors[TERMS]) {
    for (int k = 0; k < TERMS; k++) {
        for (int row = 0; row < TERMS; row++) {
            const double share = row == k ? 0 : rows[row][k] / rows[k][k];
            for (int column = 0; column <= TERMS; column++) {
                rows[row][column] -= share * rows[k][column];
            }
        }
    }
    for (int k = 0; k < TERMS; k++) {
        factors[k] = rows[k][TERMS] / rows[k][k];
    }
}

/* Measures the fit, and improves it by least squares over the values within `reach` of it. */
static void refit(const lit_value *values, int count, int model, double reach, lighting_fit *fit) {
    double rows[TERMS][TERMS + 1] = {0};
    for (int k = 0; k < TERMS; k++) {
        /* A slight pull toward the present factor, for a term that the pixels say nothing of. */
        rows[k][k] = 1;
        rows[k][TERMS] = fit->factors[k];
    }
    double squares = 0;
    int near = 0;
    for (const lit_value *at = values; at < values + count; at++) {
        double terms[TERMS + 1];
        terms[TERMS] = find_terms(at, model, terms);
        double error = at->slope * terms[TERMS];
        for (int k = 0; k < TERMS; k++) {
            error -= at->slope * terms[k] * fit->factors[k];
        }
        if (fabs(error) > reach) {
            continue;
        }
        squares += error * error;
        near++;
        for (int k = 0; k < TERMS * (TERMS + 1); k++) {
            rows[k % TERMS][k / TERMS] +=
                at->slope * at->slope * terms[k % TERMS] * terms[k / TERMS];
        }
    }
    fit->error = sqrt(squares / max_int(near, 1));
    fit->far_share = 1 - (double)near / count;
    solve(rows, fit->factors);
}

static double badness(const lighting_fit *fit) {
    return sqrt((1 - fit->far_share) * fit->error * fit->error +
                fit->far_share * FAR_OFF * FAR_OFF);
}

static bool is_lit_otherwise(const lit_value *values, int count) {
    lighting_fit best[2] = {{.error = INFINITY}, {.error = INFINITY}}; /* a lobe, and a tint */
    for (int model = 0; model < MODELS; model++) {
        const bool is_tint = model >= LOBES;
        lighting_fit fit = {.factors = {!is_tint, !is_tint, 0}};
        refit(values, count, model, 10 * FAR_OFF, &fit);
        refit(values, count, model, 2 * FAR_OFF, &fit);
        refit(values, count, model, FAR_OFF, &fit);
        best[is_tint] = badness(&fit) < badness(&best[is_tint]) ? fit : best[is_tint];
    }
    const double *factors = best[0].factors;
    return best[0].error <= MOST_ERROR && best[0].far_share <= MOST_FAR_OFF &&
           badness(&best[0]) < 0.9 * badness(&best[1]) &&
           fmin(factors[0], factors[1]) >= LEAST_GAIN && fmax(factors[0], factors[1]) <= MOST_GAIN;
}

/* The objects that are lit otherwise must hold nearly all of the wrong pixels. */
static bool are_objects_lit_otherwise(const judged_part *part, const surfaces *drawn,
                                      const finding *found, lit_value *values) {
    uint64_t explained = 0;
    for (int k = 0; k < found->object_count; k++) {
        const int count = gather(part, drawn, &found->objects[k], values);
        explained += count >= 3 * LEAST_PIXELS && is_lit_otherwise(values, count)
                         ? found->objects[k].pixels
                         : 0;
    }
    return (double)explained >= EXPLAINED_SHARE * (double)finding_wrong(found);
}

bool find_light_model(const judged_part *part, finding *found) {
    const scene *world = part->what.world;
    const bool is_shape_wrong =
        found->depth.pixels > 0 && found->depth.pixels * 100 > found->color.pixels;
    if (part->what.form.part != TIDE_CAPTURE_COLOR || is_shape_wrong || !world->sun.present ||
        world->tone.present) {
        return true;
    }
    const size_t pitch = (size_t)world->width * sizeof(float[4]);
    const size_t size = pitch * (size_t)world->height;
    const surfaces drawn = {malloc(size), malloc(size), malloc(size), malloc(size), malloc(size)};
    lit_value *values = malloc((size_t)3 * MOST_PIXELS * sizeof *values);
    const frame_request request = {.layers = {[LAYER_UNLIT] = {drawn.base, pitch},
                                              [LAYER_NORMAL] = {drawn.normal, pitch},
                                              [LAYER_POSITION] = {drawn.position, pitch},
                                              [LAYER_LINEAR] = {drawn.light, pitch},
                                              [LAYER_IDS] = {drawn.ids, pitch}}};
    const bool succeeded =
        drawn.base && drawn.normal && drawn.position && drawn.light && drawn.ids && values
            ? renderer_draw(part->compared.drawer, world, &request, part->compared.error)
            : FAIL_MEMORY(part->compared.error);
    if (succeeded && are_objects_lit_otherwise(part, &drawn, found, values)) {
        text_add(finding_add_cause(found, "light_model"),
                 "the shape and base colour fit, but the light model is not Godot's; to judge the "
                 "rest, leave out the colour and give --depth, --normal and --unlit");
        found->fault = "shading";
    }
    free(drawn.base);
    free(drawn.normal);
    free(drawn.position);
    free(drawn.light);
    free(drawn.ids);
    free(values);
    return succeeded;
}
