/* Each knob is turned a little, which gives the direction in which it moves the pixels. A few
 * directions that together account for the difference are chosen by least squares, and their knobs
 * are then brought home by Gauss and Newton's steps. All of it is drawn, so it holds in either half
 * and through loops, lookups and blending. */
#include "check/diagnosis/edit_fitting.h"

#include <string.h>

enum { MOST_KNOBS = 48, MOST_TURNED = 4, ROUNDS = 3, STEPS_OF_A_ROUND = 4, MOST_DIGITS = 3 };

/* Every other pixel of the glance. */
enum { MOST_VALUES = MOST_GLANCED / 2 * 3 };

#define FIRST_NUDGE 0.02
/* Of the difference that is left, what a round must account for, and what one more knob must. */
#define LEAST_SHARE_OF_A_ROUND 0.25
#define LEAST_SHARE_OF_A_KNOB 0.12
#define COST_OF_A_DIGIT 1.5f

typedef struct {
    const shader_edit *listed;
    double nudge;
    float direction[MOST_VALUES]; /* in levels for each unit of its number */
} knob;

/* Where the knobs stand, and what that draws. */
typedef struct {
    double numbers[MOST_KNOBS];
    bool is_turned[MOST_KNOBS];
    float gain;
    float left[MOST_VALUES]; /* of the difference, in levels */
} position;

typedef struct {
    const trial_list *list;
    const shader_edit *start;
    knob knobs[MOST_KNOBS];
    int knob_count, value_count;
    position best, tried;
    float weights[MOST_VALUES];
    double products[MOST_KNOBS + 1][MOST_KNOBS + 1]; /* of the directions, and what is left */
} fitting;

/* Returns the top one. */
static const shader_edit *stack_knobs(const fitting *fit, const position *at,
                                      shader_edit stack[MOST_TURNED + 1]) {
    const shader_edit *top = fit->start;
    for (int k = 0; k < fit->knob_count; k++) {
        if (at->is_turned[k]) {
            *stack = edit_of(&(edit_trial){fit->knobs[k].listed, top, .number = at->numbers[k]});
            top = stack++;
        }
    }
    return top;
}

static void draw_position(fitting *fit, position *at) {
    const cause_search *search = fit->list->search;
    const glance *look = search->look;
    shader_edit stack[MOST_TURNED + 1];
    const shader_edit *top = stack_knobs(fit, at, stack);
    const bool is_drawn = !top || draw_edits(fit->list, look, top, 1, EDITS_TOGETHER);
    double misfit = 0;
    int index = 0;
    fit->value_count = 0;
    for (pixel_walk pixel = walk_glance(look); walk_on(&pixel); index++) {
        int difference[3] = {0};
        if (is_drawn && !look->capture->color[pixel.index].ignored) {
            memcpy(difference, look->base[index], sizeof difference);
            if (top) {
                pixel_difference(look->capture, &search->compared->scratch, pixel.index,
                                 difference);
            }
            misfit += pixel_penalty(difference);
        }
        for (int c = 0; c < 3 && (index + index / PATCH_SIDE) % 2 == 0; c++) {
            at->left[min_int(fit->value_count++, MOST_VALUES - 1)] = (float)difference[c] / LEVEL;
        }
    }
    fit->value_count = min_int(fit->value_count, MOST_VALUES);
    at->gain =
        is_drawn ? (float)(1 - misfit / ROUGH_OCTAVE / fmax(look->base_misfit, 1)) : -INFINITY;
}

static position *from_best(fitting *fit) {
    memcpy(fit->tried.numbers, fit->best.numbers, sizeof fit->tried.numbers);
    memcpy(fit->tried.is_turned, fit->best.is_turned, sizeof fit->tried.is_turned);
    return &fit->tried;
}

/* A nudge is made smaller or larger until it moves the pixels by about a level. An edge that it
 * flips says nothing of the direction. */
static void find_direction(fitting *fit, int k) {
    enum { RESCALINGS = 2, RESCALING = 16, FLIPPED = 12 };
    knob *one = &fit->knobs[k];
    for (int attempt = 0;; attempt++) {
        position *at = from_best(fit);
        at->is_turned[k] = true;
        at->numbers[k] += one->nudge;
        draw_position(fit, at);
        double sum = 0;
        int moved = 0;
        for (int i = 0; i < fit->value_count; i++) {
            const float change = isinf(at->gain) ? 0 : fit->best.left[i] - at->left[i];
            one->direction[i] = fabsf(change) < FLIPPED ? (float)(change / one->nudge) : 0;
            sum += fminf(fabsf(change), FLIPPED);
            moved += change != 0;
        }
        const double mean = sum / max_int(moved, 1);
        if (attempt == RESCALINGS || (mean > 0.03 && mean < 2) || (moved == 0 && attempt > 0)) {
            return;
        }
        one->nudge *= mean < 2 ? RESCALING : 1.0 / RESCALING;
    }
}

/* Large differences count for less, but not for so little that only the right pixels count. */
static void find_weights(fitting *fit) {
    double sum = 0;
    int count = 0;
    for (int i = 0; i < fit->value_count; i++) {
        sum += fabsf(fit->best.left[i]) > 1 ? portable_log2(fabsf(fit->best.left[i])) : 0;
        count += fabsf(fit->best.left[i]) > 1;
    }
    const float usual = (float)portable_exp2(sum / max_int(count, 1));
    for (int i = 0; i < fit->value_count; i++) {
        fit->weights[i] = 1 / (4 * usual * usual + fit->best.left[i] * fit->best.left[i]);
    }
}

static const float *column_of(const fitting *fit, int k) {
    return k < fit->knob_count ? fit->knobs[k].direction : fit->best.left;
}

static void find_products(fitting *fit, bool of_all) {
    const int last = fit->knob_count;
    find_weights(fit);
    memset(fit->products, 0, sizeof fit->products);
    for (int a = 0; a <= last; a++) {
        for (int b = 0; b <= a && (of_all || a == last || fit->best.is_turned[a]); b++) {
            const float *first = column_of(fit, a);
            const float *second = column_of(fit, b);
            double sum = 0;
            for (int i = 0; i < fit->value_count && (of_all || b == last || fit->best.is_turned[b]);
                 i++) {
                sum += (double)(fit->weights[i] * first[i]) * second[i];
            }
            fit->products[a][b] = fit->products[b][a] = sum;
        }
    }
}

static void eliminate(fitting *fit, int pivot) {
    double(*rows)[MOST_KNOBS + 1] = fit->products;
    for (int row = 0; row <= fit->knob_count; row++) {
        const double share = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
        for (int column = 0; column <= fit->knob_count; column++) {
            rows[row][column] -= share * rows[pivot][column];
        }
    }
}

/* Takes the knobs that are turned, and up to `more` others. Returns the share of the difference
 * that their steps should remove. */
static double choose_steps(fitting *fit, int more, bool *is_chosen, double *steps) {
    double(*rows)[MOST_KNOBS + 1] = fit->products;
    const int last = fit->knob_count;
    const double whole = rows[last][last];
    double sizes[MOST_KNOBS];
    for (int k = 0; k < last; k++) {
        sizes[k] = rows[k][k];
        is_chosen[k] = false;
    }
    for (;;) {
        int next = -1;
        double most = more > 0 ? LEAST_SHARE_OF_A_KNOB * rows[last][last] : INFINITY;
        for (int k = 0; k < last; k++) {
            const bool is_new = !is_chosen[k] && rows[k][k] > 1e-4 * sizes[k];
            const double removed = !is_new ? 0
                                   : fit->best.is_turned[k]
                                       ? INFINITY
                                       : rows[k][last] * rows[k][last] / rows[k][k];
            /* The knobs are in the order of their costs, so a later one must be clearly better. */
            if (removed > 1.02 * most || (isinf(removed) && next < 0)) {
                most = removed;
                next = k;
            }
        }
        if (next < 0) {
            break;
        }
        is_chosen[next] = true;
        more -= !fit->best.is_turned[next];
        eliminate(fit, next);
    }
    for (int k = 0; k < last; k++) {
        steps[k] = is_chosen[k] ? rows[k][last] / rows[k][k] : 0;
    }
    return whole > 0 ? 1 - rows[last][last] / whole : 0;
}

static int count_turned(const fitting *fit) {
    int count = 0;
    for (int k = 0; k < fit->knob_count; k++) {
        count += fit->best.is_turned[k];
    }
    return count;
}

/* Returns whether it gained. */
static bool take_step(fitting *fit, int more) {
    for (int k = 0; k < fit->knob_count; k++) {
        if (more > 0 || fit->best.is_turned[k]) {
            find_direction(fit, k);
        }
    }
    find_products(fit, more > 0);
    bool is_chosen[MOST_KNOBS];
    double steps[MOST_KNOBS];
    if (choose_steps(fit, more, is_chosen, steps) < (more > 0 ? LEAST_SHARE_OF_A_ROUND : 0.02)) {
        return false;
    }
    for (int halvings = 0; halvings < 3; halvings++) {
        position *at = from_best(fit);
        for (int k = 0; k < fit->knob_count; k++) {
            at->numbers[k] += ldexp(steps[k], -halvings);
            at->is_turned[k] |= is_chosen[k];
        }
        draw_position(fit, at);
        if (at->gain > fit->best.gain) {
            fit->best = *at;
            return true;
        }
    }
    return false;
}

static double with_digits(double number, int digits) {
    double unit = 1;
    while (number != 0 && unit > fabs(number)) {
        unit /= 10;
    }
    while (unit * 10 <= fabs(number)) {
        unit *= 10;
    }
    for (; digits > 1; digits--) {
        unit /= 10;
    }
    return round(number / unit) * unit;
}

/* Turns a knob back, or gives it the fewest digits that fit as well. Returns what it then costs. */
static float make_plain(fitting *fit, int k) {
    const float to_match = fit->best.gain - 0.001f - 0.03f * (1 - fit->best.gain);
    for (int digits = 0;; digits++) {
        position *at = from_best(fit);
        at->is_turned[k] = digits > 0;
        at->numbers[k] = with_digits(at->numbers[k], digits);
        draw_position(fit, at);
        if (at->gain >= to_match || digits > MOST_DIGITS) {
            fit->best = *at;
            return digits ? fit->knobs[k].listed->cost + COST_OF_A_DIGIT * (float)digits : 0;
        }
    }
}

static int cheaper_knob_first(const void *a, const void *b) {
    const shader_edit *first = *(const shader_edit *const *)a;
    const shader_edit *second = *(const shader_edit *const *)b;
    return first->cost != second->cost ? (first->cost > second->cost) * 2 - 1
                                       : (first > second) - (first < second);
}

static void take_knobs(fitting *fit, int statement) {
    cause_search *search = fit->list->search;
    failure *error = search->compared->error;
    int count = 0;
    const shader_edit *all =
        shader_editor_knobs(fit->list->owner->editor, statement, &count, error);
    search->has_failed |= !all && error->status == TIDE_ERROR_MEMORY;
    const shader_edit **sorted = calloc((size_t)count + 1, sizeof(void *));
    if (!search_has_memory(search, sorted)) {
        return;
    }
    for (int i = 0; i < count; i++) {
        sorted[i] = &all[i];
    }
    qsort(sorted, (size_t)count, sizeof(void *), cheaper_knob_first);
    fit->knob_count = min_int(count, MOST_KNOBS);
    for (int k = 0; k < fit->knob_count; k++) {
        const double number = fit->best.numbers[k] = sorted[k]->number;
        fit->knobs[k].listed = sorted[k];
        fit->knobs[k].nudge = FIRST_NUDGE * (number != 0 ? fabs(number) : 1);
    }
    free(sorted);
}

static void run_rounds(fitting *fit) {
    for (int round = 0; round < ROUNDS && fit->best.gain < SPOT_ON; round++) {
        const int more = min_int(2, MOST_TURNED - count_turned(fit));
        if (more == 0 || !take_step(fit, more)) {
            return;
        }
        for (int i = 0; i < STEPS_OF_A_ROUND && take_step(fit, 0); i++) {
        }
    }
}

edit_trial fit_statement(const trial_list *list, int statement, const edit_trial *start) {
    fitting *fit = calloc(1, sizeof *fit);
    edit_trial result = {.cost = start ? start->cost : 0};
    if (!search_has_memory(list->search, fit)) {
        return result;
    }
    const shader_edit first = start ? edit_of(start) : (shader_edit){0};
    fit->list = list;
    fit->start = start ? &first : NULL;
    take_knobs(fit, statement);
    draw_position(fit, &fit->best);
    const float at_start = fit->best.gain;
    run_rounds(fit);
    for (int k = fit->knob_count - 1; k >= 0; k--) {
        result.cost += fit->knobs[k].listed && fit->best.is_turned[k] ? make_plain(fit, k) : 0;
    }
    if (count_turned(fit) > 0 && fit->best.gain > at_start) {
        shader_edit stack[MOST_TURNED + 1];
        shader_edit top = *stack_knobs(fit, &fit->best, stack);
        top.kind = EDIT_CHANGE; /* its number is settled */
        result.listed = trial_list_keep(list, &top);
        result.under = result.listed ? result.listed->under : NULL;
        result.number = top.number;
        result.is_fitted = true;
        result.seen.gain = fit->best.gain;
    }
    free(fit);
    return result;
}
