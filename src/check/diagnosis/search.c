#include "check/diagnosis/search.h"

/* The renderer draws whole tiles of two blocks by two, so the sample is made of those. */
enum { SAMPLE_TILES = 6 };

/* Less than this is chance, or another mistake seen from afar. */
#define LEAST_GAIN 0.04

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

bool search_open(cause_search *search, comparison *compared, const candidate *base,
                 const finding *found) {
    *search = (cause_search){compared, base, compared->gpu, .base_wrong = compared->wrong};
    for (int i = 0; i < found->object_count; i++) {
        add_object(search, found->objects[i].index);
    }
    /* The others may be reflected in those, cast shadows on them, or have strayed over them. */
    for (int i = 0; i < min_int(base->world->object_count, MOST_OBJECTS_TRIED); i++) {
        add_object(search, i);
    }
    const int width = compared->capture->width;
    if (!canvas_create(&search->base_drawn, base->world, !compared->capture->has_color,
                       compared->error) ||
        !block_set_create(&search->sample, width, compared->capture->height, compared->error) ||
        !choose_sample(search)) {
        return false;
    }
    /* These two soak up any small shift or bias, so a wrong frame is no sign of them. */
    gpu_model gpu = compared->gpu;
    gpu.options[CHOICE_SNAPPING] = gpu.options[CHOICE_ROUNDING] = 0;
    search_assume_gpu(search, gpu);
    return !search->has_failed;
}

void search_assume_gpu(cause_search *search, gpu_model gpu) {
    const comparison *compared = search->compared;
    const variant what = candidate_variant(search->base);
    const drawing order = {&what, gpu, .blocks = &search->sample};
    search->gpu = gpu;
    search->has_failed = search->has_failed || !draw_variant(compared->drawer, &order,
                                                             &search->base_drawn, compared->error);
    if (search->has_failed) {
        return;
    }
    search->base_misfit =
        score_sample(search->compared->capture, &search->base_drawn, &search->sample).sharp;
}

void search_close(cause_search *search) {
    for (int i = 0; i < search->listed; i++) {
        candidate_free(search->shortlist[i]);
    }
    block_set_free(&search->sample);
    canvas_free(&search->base_drawn);
}

bool search_has_memory(cause_search *search, bool is_allocated) {
    if (!is_allocated) {
        search->has_failed = !FAIL_MEMORY(search->compared->error);
    }
    return is_allocated;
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

score search_score(cause_search *search, const candidate *guess) {
    const comparison *compared = search->compared;
    const variant what = candidate_variant(guess);
    const drawing order = {&what, search->gpu, .blocks = &search->sample};
    const canvas drawn = {compared->scratch.color,
                          compared->capture->has_color ? NULL : compared->scratch.depth};
    search->drawings++;
    if (search->has_failed || !draw_variant(compared->drawer, &order, &drawn, compared->error)) {
        /* A mistake may well put a scene past a limit. That rules it out, and no more. */
        search->has_failed |= compared->error->status == TIDE_ERROR_MEMORY;
        return (score){INFINITY, INFINITY};
    }
    return score_sample(compared->capture, &drawn, &search->sample);
}

double search_reach(const cause_search *search) {
    const captured_frame *capture = search->compared->capture;
    int wrong = 0;
    int changed = 0;
    const canvas *before = &search->base_drawn;
    const canvas *after = &search->compared->scratch;
    for (pixel_walk at = walk_blocks(&search->sample); walk_on(&at);) {
        const size_t i = at.index;
        int difference[3];
        pixel_difference(capture, before, i, difference);
        if (!capture->color[i].ignored &&
            max_int(abs(difference[0]), max_int(abs(difference[1]), abs(difference[2]))) >
                ROUNDING_GAP) {
            wrong++;
            changed += capture->has_color ? levels_distance(after->color[i], before->color[i]) > 1
                                          : after->depth[i] != before->depth[i];
        }
    }
    return (double)changed / max_int(wrong, 1);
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

double search_submit(cause_search *search, candidate *guess) {
    if (!guess) {
        return 0;
    }
    guess->misfit = search_score(search, guess).sharp;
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
