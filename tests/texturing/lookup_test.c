/* Seeded lookups of every kind against the plain formula, on each instruction set. */
#include "base/maths.h"
#include "raster/texturing/bound_texture.h"
#include "shader/plan.h"
#include "simd/cpu.h"
#include "support/support.h"
#include "texturing/formula.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(isa) void look_up_for_shader_##isa(const void *, const shader_lookup *);
#define ENTRY(isa) {#isa, look_up_for_shader_##isa},
EACH_ISA(DECLARE)
static const struct {
    const char *name;
    void (*look_up)(const void *, const shader_lookup *);
} units[] = {EACH_ISA(ENTRY)};

enum { LANES_ASKED = 37, SEEDS = 600 };
enum { AT = 0, STEP = 4, LEVEL = 10, REFERENCE, RESULT, REGISTERS = RESULT + 4 };
static _Alignas(64) float registers[REGISTERS][REGISTER_PITCH];

typedef struct {
    random_source random;
    plain_texture plain;
    packed_texture *packed;
    bound_texture bound;
    shader_lookup lookup;
} trial;

static texture *random_texture(random_source *random, sampler_shape shape) {
    const int width = random_int(random, 1, 19);
    const int layers = shape == SAMPLER_2D     ? 1
                       : shape == SAMPLER_CUBE ? CUBE_FACES
                       : is_cube(shape)        ? 2 * CUBE_FACES
                                               : random_int(random, 1, 9);
    const int height = layers * (is_cube(shape) ? width : random_int(random, 1, 19));
    texture *image = texture_create(width, height, random_int(random, 0, 1) ? 4 : 1,
                                    (int[]){8, 8, 16, 32}[random_int(random, 0, 3)]);
    assert_non_null(image);
    image->layers = layers;
    const int count = width * height * image->channels;
    for (int i = 0; i < (image->bits == 32 ? count : count * image->bits / 8); i++) {
        if (image->bits == 32) {
            ((float *)image->texels)[i] = (float)random_range(random, -0.5, 1.5);
        } else {
            ((uint8_t *)image->texels)[i] = (uint8_t)random_bits(random);
        }
    }
    return image;
}

static void bind(trial *t, sampler_shape shape, const variation *varied) {
    random_source *random = &t->random;
    const texture *image = random_texture(random, shape);
    plain_texture *plain = &t->plain;
    *plain =
        (plain_texture){.levels = {image},
                        .form = {shape, MIPS_BY_AREA,
                                 .is_decoded = image->bits != 32 && random_int(random, 0, 3) == 0},
                        .filter = (texture_filter)random_int(random, 0, FILTER_NEAREST_ANISOTROPIC),
                        .wrap = (texture_wrap)random_int(random, 0, WRAP_MIRROR),
                        .is_bottom_up = shape == SAMPLER_2D && random_int(random, 0, 2) == 0};
    plain->level_count = texture_level_count(image, plain->form);
    for (int level = 1; level < plain->level_count; level++) {
        plain->levels[level] = texture_mip(plain->levels[level - 1], plain->form, 2);
        assert_non_null(plain->levels[level]);
    }
    t->packed = texture_pack(image, plain->form, 1);
    assert_non_null(t->packed);
    t->bound = (bound_texture){
        BOUND_TEXELS, sampler_create(t->packed, FILTER_LINEAR, plain->wrap, SOURCE_16_BIT, varied),
        shape, image->layers, .is_bottom_up = plain->is_bottom_up};
    t->bound.reader.has_rim = is_cube(shape);
    set_filter(&t->bound, plain->filter);
}

static void release(trial *t) {
    for (int level = 0; level < t->plain.level_count; level++) {
        asset_release(t->plain.levels[level]);
    }
    free(t->packed);
}

static void ask(trial *t, lookup_kind kind, bool compares) {
    const sampler_shape shape = t->bound.shape;
    const bool has_level = kind != LOOKUP_QUERY_LEVEL && random_int(&t->random, 0, 3);
    shader_lookup *lookup = &t->lookup;
    *lookup = (shader_lookup){kind, .lane_count = LANES_ASKED,
                              .level = has_level ? registers[LEVEL] : NULL,
                              .reference = compares ? registers[REFERENCE] : NULL,
                              .gathered_channel = compares ? 0 : random_int(&t->random, 0, 3)};
    const int axes = is_cube(shape) || random_int(&t->random, 0, 1) ? 0 : 2 + (shape == SAMPLER_3D);
    for (int i = 0; i < 4; i++) {
        lookup->coordinates[i] = registers[AT + i];
        lookup->results[i] = random_int(&t->random, 0, 3) ? registers[RESULT + i] : NULL;
    }
    for (int i = 0; i < 3; i++) {
        lookup->step_x[i] = registers[STEP + i];
        lookup->step_y[i] = registers[STEP + 3 + i];
        lookup->offset[i] = i < axes ? random_int(&t->random, -8, 7) : 0;
    }
}

static plain_lookup fill_lane(trial *t, int lane, double step_size) {
    const shader_lookup *lookup = &t->lookup;
    const bool fetches = lookup->kind == LOOKUP_FETCH;
    double values[RESULT];
    for (int i = 0; i < RESULT; i++) {
        const double size = i < STEP || i == LEVEL ? 2.5 : i < LEVEL ? step_size : 1;
        const int32_t whole = random_int(&t->random, -1, i < 2 ? 9 : 3);
        registers[i][lane] = (float)random_range(&t->random, -size, size);
        values[i] = fetches ? whole : (double)registers[i][lane];
        if (fetches) {
            memcpy(&registers[i][lane], &whole, sizeof whole);
        }
    }
    plain_lookup asked = {.level = lookup->level ? values[LEVEL] : 0,
                          .reference = values[REFERENCE],
                          .has_steps =
                              lookup->kind == LOOKUP_BY_STEPS || lookup->kind == LOOKUP_QUERY_LEVEL,
                          .compares = lookup->reference};
    memcpy(asked.at, values + AT, sizeof asked.at);
    memcpy(asked.step, values + STEP, sizeof asked.step);
    memcpy(asked.offset, lookup->offset, sizeof asked.offset);
    return asked;
}

static double expected(const trial *t, const plain_lookup *asked, int channel) {
    switch (t->lookup.kind) {
    case LOOKUP_FETCH:
        return plain_fetch(&t->plain, asked, channel);
    case LOOKUP_GATHER:
        return plain_gather(&t->plain, asked, t->lookup.gathered_channel, channel);
    case LOOKUP_QUERY_LEVEL:
        return channel == 1 ? plain_level(&t->plain, asked) : (double)NAN;
    default:
        return asked->compares && channel ? (double)NAN : plain_sample(&t->plain, asked, channel);
    }
}

/* Leaves the results in their registers. */
static void look_up_alike_everywhere(const trial *t) {
    static float first[4][REGISTER_PITCH];
    bool is_first = true;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (!cpu_runs(units[i].name)) {
            continue;
        }
        memset(registers[RESULT], 0, sizeof first);
        units[i].look_up(&t->bound, &t->lookup);
        for (int c = 0; !is_first && c < 4; c++) {
            assert_memory_equal(first[c], registers[RESULT + c], sizeof(float[LANES_ASKED]));
        }
        memcpy(first, registers[RESULT], sizeof first);
        is_first = false;
    }
}

static int count_matches(trial *t, int seed) {
    plain_lookup asked[LANES_ASKED];
    const double step_size = exp2(random_range(&t->random, -7, 0));
    for (int lane = 0; lane < LANES_ASKED; lane++) {
        asked[lane] = fill_lane(t, lane, step_size);
    }
    look_up_alike_everywhere(t);
    int compared = 0;
    for (int i = 0; i < 4 * LANES_ASKED; i++) {
        const float *results = t->lookup.results[i % 4];
        const double right = results ? expected(t, &asked[i / 4], i % 4) : (double)NAN;
        if (!isnan(right) && !(fabs((double)results[i / 4] - right) < 5e-5)) {
            fail_msg("seed %d, shape %d, filter %s, wrap %s: %g in lane %d, not %g", seed,
                     t->bound.shape, texture_filter_names[t->plain.filter],
                     texture_wrap_names[t->plain.wrap], (double)results[i / 4], i / 4, right);
        }
        compared += !isnan(right);
    }
    return compared;
}

static void check_kind(lookup_kind kind, bool compares, const variation *varied) {
    const sampler_shape last = kind == LOOKUP_FETCH ? SAMPLER_3D : SAMPLER_CUBE_ARRAY;
    int compared = 0;
    for (int seed = 0; seed < SEEDS; seed++) {
        trial t = {.random = {(uint64_t)seed}};
        const sampler_shape shape = (sampler_shape)random_int(&t.random, SAMPLER_2D, (int)last);
        if (shape == SAMPLER_3D && (compares || kind == LOOKUP_GATHER)) {
            continue;
        }
        bind(&t, shape, varied);
        ask(&t, kind, compares);
        compared += count_matches(&t, seed);
        release(&t);
    }
    assert_true(compared > SEEDS * LANES_ASKED / 2);
}

static const variation unvaried;

static void at_a_level(void **state) {
    (void)state;
    check_kind(LOOKUP_AT_LEVEL, false, &unvaried);
}

static void by_steps(void **state) {
    (void)state;
    check_kind(LOOKUP_BY_STEPS, false, &unvaried);
    check_kind(LOOKUP_QUERY_LEVEL, false, &unvaried);
}

static void fetches(void **state) {
    (void)state;
    check_kind(LOOKUP_FETCH, false, &unvaried);
}

static void gathers(void **state) {
    (void)state;
    check_kind(LOOKUP_GATHER, false, &unvaried);
}

static void comparisons(void **state) {
    (void)state;
    check_kind(LOOKUP_GATHER, true, &unvaried);
    check_kind(LOOKUP_AT_LEVEL, true, &unvaried);
}

/* A GPU's error in the level from steps leaves a level that the shader names alone. */
static void varied_samplers(void **state) {
    (void)state;
    check_kind(LOOKUP_BY_STEPS, false, &(variation){.varies_sampling = true});
    check_kind(LOOKUP_AT_LEVEL, false,
               &(variation){.varies_sampling = true, .sampling.level_bias = 0.25f});
}

static void any_bits_are_safe_and_give_texels(void **state) {
    (void)state;
    static const uint32_t odd[] = {0,          0x80000000, 0x7f800000, 0xff800000, 0x7fc00000,
                                   0x7f7fffff, 0xff7fffff, 1,          0xb3000000, 0x3f800000};
    for (int seed = 0; seed < SEEDS; seed++) {
        trial t = {.random = {(uint64_t)seed}};
        bind(&t, (sampler_shape)random_int(&t.random, SAMPLER_2D, SAMPLER_CUBE_ARRAY), &unvaried);
        ask(&t, (lookup_kind)random_int(&t.random, LOOKUP_AT_LEVEL, LOOKUP_GATHER), false);
        t.lookup.offset[seed % 3] = seed % 4 ? 0 : (int32_t)random_bits(&t.random);
        for (int i = 0; i < RESULT * REGISTER_PITCH; i++) {
            const uint32_t pick = random_bits(&t.random) % (2 * COUNT_OF(odd));
            const uint32_t bits = pick < COUNT_OF(odd) ? odd[pick] : random_bits(&t.random);
            memcpy(&registers[i % RESULT][i / RESULT], &bits, sizeof bits);
        }
        look_up_alike_everywhere(&t);
        for (int i = 0; i < 4 * LANES_ASKED; i++) {
            assert_true(fabsf(registers[RESULT + i % 4][i / 4] - 0.5f) < 1.001f);
        }
        release(&t);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_a_level),
        cmocka_unit_test(by_steps),
        cmocka_unit_test(fetches),
        cmocka_unit_test(gathers),
        cmocka_unit_test(comparisons),
        cmocka_unit_test(varied_samplers),
        cmocka_unit_test(any_bits_are_safe_and_give_texels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
