#include "check/diagnosis/search.h"

#include "scene/shaders/text_stage.h"

/* The sample is made of the renderer's tiles, of two blocks by two. */
enum { SAMPLE_TILES = 6, FEW_PATCHES = MOST_PATCHES / 3, HEAVY_TRIANGLES = 400000 };

/* What a drawing counts for, by its measured times. */
#define WORK_OF_A_PASS 0.4
#define WORK_OF_COMPILING 20.0
#define WORK_OF_AN_EDIT 0.02
#define WORK_OF_A_DEAR_GLANCE 3.0
enum { VERTICES_OF_A_GLANCE = 25000, PIXELS_OF_A_GLANCE = 10000, OBJECTS_OF_A_GLANCE = 100 };
/* A shader's operations. */
enum { PLANNED_OF_A_GLANCE = 5000, RUN_OF_A_GLANCE = 60000000 };

/* Less than this is chance, or another mistake seen from afar. */
#define LEAST_GAIN 0.04
#define ROUGH_GAIN 0.15
#define RIVALS_GAIN 0.7

#define SHARE_AROUND 0.25f

static bool choose_sample(cause_search *search) {
    const outlier_list *list = &search->compared->outliers;
    block_set *sample = &search->sample;
    uint32_t *weights = calloc((size_t)sample->count, sizeof *weights);
    if (!weights) {
        return FAIL_MEMORY(search->compared->error);
    }
    for (const outlier *one = list->items; one < list->items + list->count; one++) {
        const int tile = (one->y / BLOCK_SIDE & ~1) * sample->columns + (one->x / BLOCK_SIDE & ~1);
        weights[tile] += (one->state & IS_WRONG) != 0;
    }
    const bool succeeded = block_set_sample(sample, weights, SAMPLE_TILES, search->compared->error);
    free(weights);
    for (int i = 0; i < sample->count; i++) {
        const int tile = (i / sample->columns & ~1) * sample->columns + (i % sample->columns & ~1);
        sample->is_chosen[i] = sample->is_chosen[tile];
    }
    block_set_list(sample);
    return succeeded;
}

static void add_object(cause_search *search, int object) {
    for (int i = 0; i < search->object_count; i++) {
        if (search->objects[i] == object) {
            return;
        }
    }
    if (object < search->base->world->object_count && search->object_count < MOST_OBJECTS_TRIED) {
        search->objects[search->object_count++] = object;
    }
}

static void choose_objects(cause_search *search, const finding *found) {
    for (int i = 0; i < found->object_count; i++) {
        add_object(search, found->objects[i].index);
        if (found->objects[i].pixels * 10 >= finding_wrong(found)) {
            search->wrong_object_count = search->object_count;
        }
    }
    /* The others may be reflected in those, cast shadows on them, or have strayed over them. */
    const scene *world = search->base->world;
    for (int i = 0; i < world->object_count; i++) {
        if (world->objects[i].text) {
            add_object(search, i);
        }
    }
    for (int i = 0; i < min_int(world->object_count, MOST_OBJECTS_TRIED); i++) {
        add_object(search, i);
    }
}

static bool is_heavy_scene(const scene *world) {
    uint64_t triangles = 0;
    bool has_other_passes = world->sun.present && world->sun.shadow.present;
    for (int i = 0; i < world->object_count; i++) {
        const scene_object *object = &world->objects[i];
        triangles += (uint64_t)object->mesh->triangle_count *
                     (object->instances ? object->instances->count : 1);
        has_other_passes |= passes_without(object) != 0;
    }
    return has_other_passes && triangles >= HEAVY_TRIANGLES;
}

/* Some weight goes to the patches around the wrong pixels, which a guess must leave alone. */
static void weigh_patches(const comparison *compared, float *weights) {
    const captured_frame *capture = compared->capture;
    const outlier_list *list = &compared->outliers;
    pixel_region box = {0};
    for (const outlier *one = list->items; one < list->items + list->count; one++) {
        if (one->state & IS_WRONG) {
            weights[patch_at(capture, one->x, one->y)]++;
            region_include(&box, one->x, one->y);
        }
    }
    weigh_patches_around(capture, box, SHARE_AROUND * (float)compared->wrong, weights);
}

static bool choose_glance(cause_search *search, int patches) {
    const comparison *compared = search->compared;
    float *weights = calloc((size_t)count_patches(compared->capture), sizeof *weights);
    glance_free(search->look);
    search->look = calloc(1, sizeof *search->look);
    if (weights) {
        weigh_patches(compared, weights);
    }
    const bool succeeded = weights && search->look
                               ? glance_create(search->look, compared->capture, &compared->blocks,
                                               weights, patches, compared->error)
                               : FAIL_MEMORY(compared->error);
    free(weights);
    return succeeded;
}

bool search_open(cause_search *search, comparison *compared, const candidate *base,
                 const finding *found, work_meter *meter) {
    *search = (cause_search){compared,
                             base,
                             compared->gpu,
                             meter,
                             .kept = kept_passes_create(),
                             .is_heavy = is_heavy_scene(base->world),
                             .base_wrong = compared->wrong};
    choose_objects(search, found);
    const int width = compared->capture->width;
    if (!search_has_memory(search, search->kept) ||
        !canvas_create(&search->base_drawn, base->world, !compared->capture->has_color,
                       compared->error) ||
        !block_set_create(&search->sample, width, compared->capture->height, compared->error) ||
        !choose_sample(search) ||
        !choose_glance(search, search->is_heavy ? FEW_PATCHES : MOST_PATCHES)) {
        return false;
    }
    /* These two soak up any small shift or bias, so a wrong frame is no sign of them. */
    gpu_model gpu = compared->gpu;
    gpu.options[CHOICE_SNAPPING] = gpu.options[CHOICE_ROUNDING] = 0;
    search_assume_gpu(search, gpu);
    if (!search->has_failed && !search->is_heavy && search->last_work > WORK_OF_A_DEAR_GLANCE) {
        search->has_failed = !choose_glance(search, FEW_PATCHES);
        search_assume_gpu(search, gpu);
    }
    return !search->has_failed;
}

static canvas scratch_of(const comparison *compared) {
    return (canvas){compared->scratch.color,
                    compared->capture->has_color ? NULL : compared->scratch.depth};
}

/* Of the largest of the scene's shaders; 0 if it has none. */
static double size_of_text(const scene *world, shader_half half) {
    int size = 0;
    for (const scene_object *one = world->objects; one < world->objects + world->object_count;
         one++) {
        size = one->text ? max_int(size, shader_size(one->text->program, half)) : size;
    }
    return size;
}

static double work_of(const scene *world, const frame_statistics *drawn) {
    const double of_vertex = size_of_text(world, VERTEX_HALF);
    const double of_pixel = size_of_text(world, FRAGMENT_HALF);
    const double of_pass = WORK_OF_A_PASS + (double)world->object_count / OBJECTS_OF_A_GLANCE +
                           (of_vertex + of_pixel) / PLANNED_OF_A_GLANCE;
    double work = 0;
    for (const pass_statistics *one = drawn->passes; one < drawn->passes + drawn->pass_count;
         one++) {
        const double vertices = (double)one->counts.vertices_shaded;
        const double pixels = (double)one->counts.pixels_shaded;
        work += of_pass + (of_vertex > 0
                               ? (vertices * of_vertex + pixels * of_pixel) / RUN_OF_A_GLANCE
                               : vertices / VERTICES_OF_A_GLANCE + pixels / PIXELS_OF_A_GLANCE);
    }
    return work;
}

static void count_work(work_meter *meter, double work) {
    meter->done += work;
    const int percent = (int)fmin(100 * meter->done / meter->limit, 99);
    if (percent > meter->percent_told) {
        meter->percent_told = percent;
        report_progress(meter->progress, "diagnosing", percent, 100);
    }
}

/* `order` says where, and what is reused. */
static bool draw(cause_search *search, const candidate *guess, drawing order,
                 const canvas *target) {
    const comparison *compared = search->compared;
    const variant what = candidate_variant(guess);
    frame_statistics drawn = {0};
    order.what = &what;
    order.gpu = search->gpu;
    order.reuse.kept = search->kept;
    order.statistics = &drawn;
    if (search->has_failed || !draw_variant(compared->drawer, &order, target, compared->error)) {
        /* A mistake may well put a scene past a limit. That rules it out, and no more. */
        search->has_failed |= compared->error->status == TIDE_ERROR_MEMORY || guess == search->base;
        return false;
    }
    search->last_work = work_of(guess->world, &drawn);
    count_work(search->meter, search->last_work);
    return true;
}

void search_assume_gpu(cause_search *search, gpu_model gpu) {
    const comparison *compared = search->compared;
    const canvas scratch = scratch_of(compared);
    search->gpu = gpu;
    if (!search->has_failed &&
        draw(search, search->base,
             (drawing){.blocks = &search->sample, .reuse.stores = KEPT_PASSES},
             &search->base_drawn) &&
        draw(search, search->base,
             (drawing){.cells = &search->look->cells, .reuse.reuses = KEPT_PASSES}, &scratch)) {
        search->base_misfit =
            score_sample(compared->capture, &search->base_drawn, &search->sample).sharp;
        glance_set_base(search->look, &scratch);
    }
}

void search_close(cause_search *search) {
    for (int i = 0; i < search->listed; i++) {
        candidate_free(search->shortlist[i]);
    }
    glance_free(search->look);
    kept_passes_free(search->kept);
    block_set_free(&search->sample);
    canvas_free(&search->base_drawn);
}

candidate *search_propose(cause_search *search, const char *cause, double cost) {
    candidate *guess = search->has_failed ? NULL : candidate_on_top_of(search->base);
    if (guess) {
        guess->cause = cause;
        guess->cost = cost;
    } else if (!search->has_failed) {
        search_has_memory(search, false);
    }
    return guess;
}

static unsigned rough_reuse(const cause_search *search, const candidate *guess) {
    const scene *base = search->base->world;
    const bool has_same_pictures =
        guess->world->linear == base->linear && guess->world->tone.present == base->tone.present;
    return (search->is_heavy || search->is_rough) && has_same_pictures && !guess->casters
               ? KEPT_PASSES
               : guess->same_passes;
}

static const score no_fit = {INFINITY, INFINITY};

static score score_reusing(cause_search *search, const candidate *guess, unsigned passes) {
    const canvas drawn = scratch_of(search->compared);
    return draw(search, guess, (drawing){.blocks = &search->sample, .reuse.reuses = passes}, &drawn)
               ? score_sample(search->compared->capture, &drawn, &search->sample)
               : no_fit;
}

score search_score(cause_search *search, const candidate *guess) {
    return score_reusing(search, guess, guess->same_passes);
}

score search_score_roughly(cause_search *search, const candidate *guess) {
    return score_reusing(search, guess, rough_reuse(search, guess));
}

bool search_draw_glance(cause_search *search, const candidate *guess, const glance *look) {
    const canvas drawn = scratch_of(search->compared);
    return draw(search, guess,
                (drawing){.cells = &look->cells, .reuse.reuses = rough_reuse(search, guess)},
                &drawn);
}

glance *search_take_glance(cause_search *search, const float *weights, int patches) {
    const comparison *compared = search->compared;
    glance *look = calloc(1, sizeof *look);
    search->has_failed = search->has_failed || !search_has_memory(search, weights && look) ||
                         !glance_create(look, compared->capture, &compared->blocks, weights,
                                        patches, compared->error);
    if (search->has_failed || !search_draw_glance(search, search->base, look)) {
        glance_free(look);
        return NULL;
    }
    glance_set_base(look, &compared->scratch);
    return look;
}

void search_aim_glance(cause_search *search, const candidate *guess) {
    const captured_frame *capture = search->compared->capture;
    const pixel_region whole = {0, 0, capture->width, capture->height};
    const double misfit = search_score_frame(search, guess) * ROUGH_OCTAVE;
    float *weights = calloc((size_t)count_patches(capture), sizeof *weights);
    for (pixel_walk at = walk_regions(&whole, 1, capture->width); weights && walk_on(&at);) {
        int difference[3];
        if (!capture->color[at.index].ignored) {
            pixel_difference(capture, &search->compared->scratch, at.index, difference);
            weights[patch_at(capture, at.x, at.y)] += (float)(pixel_penalty(difference) / misfit);
        }
    }
    const int count = search->look->patch_count;
    for (const pixel_region *old = search->look->patches;
         weights && old < search->look->patches + count; old++) {
        weights[patch_at(capture, old->left, old->top)] += 1 / (float)count;
    }
    glance *aimed = search_take_glance(search, weights, count);
    free(weights);
    if (aimed) {
        glance_free(search->look);
        search->look = aimed;
    }
}

glance *search_narrow_glance(cause_search *search, int patches) {
    const glance *look = search->look;
    float *weights = calloc((size_t)count_patches(look->capture), sizeof *weights);
    int count = 0;
    for (pixel_walk at = walk_glance(look); weights && walk_on(&at); count++) {
        if (!look->capture->color[at.index].ignored) {
            weights[patch_at(look->capture, at.x, at.y)] += (float)pixel_penalty(look->base[count]);
        }
    }
    glance *narrow = search_take_glance(search, weights, patches);
    free(weights);
    return narrow;
}

score search_glance(cause_search *search, const candidate *guess) {
    if (!search_draw_glance(search, guess, search->look)) {
        return no_fit;
    }
    const score seen = glance_score(search->look, &search->compared->scratch);
    const double scale = search->base_misfit / fmax(search->look->base_misfit, 1);
    return (score){seen.sharp * scale, seen.blurred * scale};
}

double search_score_frame(cause_search *search, const candidate *guess) {
    const captured_frame *capture = search->compared->capture;
    const canvas drawn = scratch_of(search->compared);
    const pixel_region whole = {0, 0, capture->width, capture->height};
    const unsigned passes = guess == search->base ? KEPT_PASSES : guess->same_passes;
    return draw(search, guess, (drawing){.reuse.reuses = passes}, &drawn)
               ? score_regions(capture, &drawn, &whole, 1).sharp
               : INFINITY;
}

bool search_edit(cause_search *search, candidate *guess, const shader_edit *edits, int count,
                 edit_mixture mixture) {
    const suspect *owner = guess->owner;
    failure *error = search->compared->error;
    bool moves_nothing = !shader_interface_of(suspect_text(owner)->program)->discards;
    for (int i = 0; i < count; i++) {
        moves_nothing &= !(edits[i].reaches & REACHES_POSITION);
    }
    guess->edit = *edits;
    count_work(search->meter, edits->rewriting ? WORK_OF_COMPILING : WORK_OF_AN_EDIT * count);
    guess->same_passes = passes_without(&owner->world->objects[owner->object]) |
                         (moves_nothing ? KEPT_SHADOW_MAP : 0U);
    if (!suspect_edit(owner, edits, count, mixture, guess->world, error)) {
        search->has_failed |= error->status == TIDE_ERROR_MEMORY;
        return false;
    }
    return true;
}

double search_reach(cause_search *search, const candidate *guess) {
    impression seen = {0};
    if (search_draw_glance(search, guess, search->look)) {
        glance_impressions(search->look, &search->compared->scratch, 1, false, &seen);
    }
    return seen.reach;
}

double search_gain(const cause_search *search, double misfit) {
    return search->base_misfit > 0 ? 1 - misfit / search->base_misfit : 0;
}

double search_slack(const cause_search *search, double misfit) {
    const double gained = fmax(search->base_misfit - misfit, 0);
    /* Depth is fine enough to show a GPU's legal error in a sine, which a fit takes for a last
     * digit. */
    if (!search->compared->capture->has_color) {
        return 0.1 * gained;
    }
    return fmin(0.04 * misfit + 0.003 * gained + 2, 0.02 * gained);
}

static double least_at_a_glance(const cause_search *search) {
    return search->wants_only_rivals ? RIVALS_GAIN : search->is_heavy ? ROUGH_GAIN : LEAST_GAIN / 2;
}

double search_submit(cause_search *search, candidate *guess) {
    if (!guess) {
        return 0;
    }
    guess->misfit = search_glance(search, guess).sharp;
    if (search_gain(search, guess->misfit) >= least_at_a_glance(search)) {
        guess->misfit = search_score(search, guess).sharp;
    } else {
        guess->misfit = fmax(guess->misfit, search->base_misfit);
    }
    const double gain = search_gain(search, guess->misfit);
    if (!search_has_memory(search, !guess->explanation.failed) || gain < LEAST_GAIN) {
        candidate_free(guess);
        return gain;
    }
    if (search->listed < SHORTLIST_SIZE) {
        search->shortlist[search->listed++] = guess;
        return gain;
    }
    candidate **worst = &guess;
    for (int i = 0; i < search->listed; i++) {
        worst = search->shortlist[i]->misfit > (*worst)->misfit ? &search->shortlist[i] : worst;
    }
    candidate *dropped = *worst;
    *worst = guess;
    candidate_free(dropped);
    return gain;
}

void search_unlist(cause_search *search, const candidate *guess) {
    for (int i = 0; i < search->listed; i++) {
        if (search->shortlist[i] == guess) {
            search->shortlist[i] = search->shortlist[--search->listed];
        }
    }
}
