#include "raster/shaders/input_recipe.h"

#include <stdlib.h>

typedef struct {
    input_recipe *recipe;
    const shader_draw *program;
    const shader_plan *plan;
    int height, sample_count;
    int point_at[4][4][2][2]; /* the weights of those that are listed; otherwise 0 */
    span_use *next_use;
} recipe_writer;

static int take_registers(input_recipe *recipe, int count) {
    recipe->register_count += count;
    return (recipe->register_count - count) * REGISTER_PITCH;
}

static block_pixel pixel_of(const recipe_writer *work, const plan_input *input) {
    static const float scales[] = {[AT_OTHER] = -2, [AT_EVEN] = -1, [AT_ODD] = -1};
    static const float biases[] = {[AT_OTHER] = 1, [AT_ODD] = 1};
    block_pixel pixel = {{scales[input->x], scales[input->y]},
                         {biases[input->x], biases[input->y]},
                         {input->x != AT_OWN, input->y != AT_OWN}};
    if (work->program->space.has_rows_from_bottom) {
        /* Under an even height, the shader's even rows are the screen's odd ones. */
        const bool is_swapped = work->height % 2 == 0;
        pixel.bias[1] = -(is_swapped ? pixel.bias[1] + pixel.scale[1] : pixel.bias[1]);
        pixel.scale[1] = is_swapped ? pixel.scale[1] : -pixel.scale[1];
    }
    return pixel;
}

static int weights_at(recipe_writer *work, const plan_input *input, bool is_on_screen,
                      bool is_centroid) {
    input_recipe *recipe = work->recipe;
    int *weights = &work->point_at[input->x][input->y][is_on_screen][is_centroid];
    if (!*weights) {
        *weights = take_registers(recipe, 3);
        recipe->points[recipe->point_count++] =
            (weighed_point){pixel_of(work, input), is_on_screen, is_centroid, *weights};
    }
    return *weights;
}

/* The word's own span, whose uses are not yet kept. */
static word_span span_of_word(recipe_writer *work, int word) {
    const carried_word *carried = &work->program->carried[word - RECORD_HEAD];
    word_span span = {word, 1, 0, work->next_use};
    for (int i = 0; i < work->plan->input_count; i++) {
        const plan_input *input = &work->plan->inputs[i];
        if (work->program->word_of_input[input->word] == word) {
            work->next_use[span.use_count++] =
                (span_use){carried->kind == VARYING_FLAT
                               ? NOT_NEEDED
                               : weights_at(work, input, carried->kind != VARYING_SMOOTH,
                                            carried->is_centroid && work->sample_count > 1),
                           input->to * REGISTER_PITCH};
        }
    }
    return span;
}

static bool goes_before(const word_span *word, const word_span *span) {
    bool fits = span->length < (span->use_count > 1 ? HELD_SPAN_WORDS : SPAN_WORDS) &&
                word->word + 1 == span->word && word->use_count == span->use_count;
    for (int i = 0; fits && i < span->use_count; i++) {
        fits = word->uses[i].weights == span->uses[i].weights &&
               word->uses[i].to + REGISTER_PITCH == span->uses[i].to;
    }
    return fits;
}

/* From the record's end, so that a word which is left over is the one after the head. */
static void list_spans(recipe_writer *work) {
    input_recipe *recipe = work->recipe;
    for (int carried = work->program->carried_count - 1; carried >= 0; carried--) {
        word_span span = span_of_word(work, RECORD_HEAD + carried);
        if (span.use_count == 0) {
            continue;
        }
        const bool is_flat = work->program->carried[carried].kind == VARYING_FLAT;
        word_span *list = is_flat ? recipe->flat : recipe->spans;
        int *count = is_flat ? &recipe->flat_count : &recipe->span_count;
        if (*count && goes_before(&span, &list[*count - 1])) {
            span.length += list[--*count].length;
        }
        list[(*count)++] = span;
        work->next_use += span.use_count;
    }
    const word_span *last = recipe->span_count ? &recipe->spans[recipe->span_count - 1] : NULL;
    if (last && last->word == RECORD_HEAD && last->length == 1) {
        recipe->after_head = take_registers(recipe, 3);
    }
}

static void list_provided(recipe_writer *work) {
    input_recipe *recipe = work->recipe;
    for (int i = 0; i < work->plan->input_count; i++) {
        const plan_input *input = &work->plan->inputs[i];
        if (input->word >= FIRST_VARYING) {
            continue;
        }
        const bool is_inverse_w = input->word == FRAGMENT_COORDINATE + 3;
        recipe->provided[recipe->provided_count++] =
            (provided_input){input->word, input->to * REGISTER_PITCH, pixel_of(work, input),
                             is_inverse_w ? weights_at(work, input, false, false) : NOT_NEEDED};
        if ((is_inverse_w || input->word == FRONT_FACING) && recipe->whole_area == NOT_NEEDED) {
            recipe->whole_area = take_registers(recipe, 1);
        }
    }
}

input_recipe *input_recipe_create(const shader_draw *program, const shader_plan *plan, int height,
                                  int sample_count) {
    const size_t most = (size_t)plan->input_count + 1;
    input_recipe *recipe =
        malloc(sizeof *recipe + most * (2 * sizeof(word_span) + sizeof(weighed_point) +
                                        sizeof(provided_input) + sizeof(span_use)));
    if (!recipe) {
        return NULL;
    }
    *recipe = (input_recipe){.spans = (word_span *)(recipe + 1),
                             .whole_area = NOT_NEEDED,
                             .after_head = NOT_NEEDED,
                             .register_count = plan->input_count};
    recipe->flat = recipe->spans + most;
    recipe->points = (weighed_point *)(recipe->flat + most);
    recipe->provided = (provided_input *)(recipe->points + most);
    recipe_writer work = {.recipe = recipe,
                          .program = program,
                          .plan = plan,
                          .height = height,
                          .sample_count = sample_count,
                          .next_use = (span_use *)(recipe->provided + most)};
    (void)weights_at(&work, &(plan_input){.x = AT_OWN, .y = AT_OWN}, false, false);
    list_spans(&work);
    list_provided(&work);
    return recipe;
}
