#include "water/height_mistakes.h"

#include "base/maths.h"

#include <string.h>

enum {
    SEARCH_ROWS = 12,
    PROOF_ROWS = 256,
    /* One number can be fitted to any one row, and often to a few. */
    FEWEST_ROWS_FOR_A_FIT = 6,
    MOST_NUMBERS = 256,
    MOST_STEPS_BACK = 8
};

typedef struct {
    water_surface *water;
    const height_table *table;
    double tolerance;
    double time_scale, time_offset; /* the port's time, from the row's */
    int numbers_tried;
    height_mistake *found;
    failure *error;
    bool failed;
} search;

/* How far above the water each of some evenly spread rows is. */
typedef struct {
    int count;
    double error[PROOF_ROWS];
    double squares, worst;
} misses;

static misses measure(search *state, int most) {
    const size_t rows = state->table->count;
    misses result = {.count = rows < (size_t)most ? (int)rows : most};
    double points[PROOF_ROWS][3];
    double heights[PROOF_ROWS];
    ocean_sample samples[PROOF_ROWS];
    for (int i = 0; i < result.count; i++) {
        const height_row *row = &state->table->rows[(size_t)i * rows / (size_t)result.count];
        const double time = row->time * state->time_scale + state->time_offset;
        memcpy(points[i], (double[]){row->x, row->z, clamp_double(time, -1e9, 1e9)},
               sizeof *points);
        heights[i] = row->height;
    }
    state->failed = state->failed || !water_surface_at(state->water, (size_t)result.count, *points,
                                                       samples, state->error);
    int judged = 0;
    for (int i = 0; !state->failed && i < result.count; i++) {
        const bool counts = !samples[i].ambiguous || state->water->method == TIDE_WATER_ORIGINAL;
        result.error[i] = counts ? heights[i] - samples[i].height : 0;
        result.squares += result.error[i] * result.error[i];
        result.worst = fmax(result.worst, fabs(result.error[i]));
        judged += counts;
    }
    if (2 * judged <= result.count || !isfinite(result.squares)) {
        result.squares = result.worst = HUGE_VAL;
    }
    return result;
}

static bool fits(search *state) {
    return measure(state, SEARCH_ROWS).worst <= state->tolerance &&
           measure(state, PROOF_ROWS).worst <= state->tolerance;
}

static void name_mistake(search *state, const char *cause, const char *words) {
    height_mistake *found = state->found;
    const height_mistake before = *found;
    found->cause = before.cause ? before.cause : cause;
    message_set(found->explanation, "%s%s%s",
                before.cause ? before.explanation : "the heights match if ",
                before.cause ? ", or if " : "", words);
}

static void try_steps_back(search *state) {
    for (int steps = 0; steps <= MOST_STEPS_BACK && !state->found->cause; steps++) {
        state->water->steps = steps;
        if (fits(state)) {
            char words[MESSAGE_CAPACITY];
            message_set(words, "the sideways motion is undone in only %d step%s; take more", steps,
                        steps == 1 ? "" : "s");
            name_mistake(state, "sideways",
                         steps ? words
                               : "the sideways motion is not undone: each is the height of the "
                                 "point that rests at x and z, which the waves carry elsewhere");
        }
    }
    state->water->steps = UNTIL_SOLVED;
}

/* Gauss and Newton's method, on one number. */
static void refine(search *state, double *number, double nudge) {
    enum { MOST_TURNS = 8 };
    misses now = measure(state, SEARCH_ROWS);
    for (int turn = 0; turn < MOST_TURNS && isfinite(now.squares); turn++) {
        const double before = *number;
        *number += nudge;
        const misses nudged = measure(state, SEARCH_ROWS);
        double along = 0;
        double size = 0;
        for (int i = 0; i < now.count; i++) {
            along += now.error[i] * (now.error[i] - nudged.error[i]);
            size += (now.error[i] - nudged.error[i]) * (now.error[i] - nudged.error[i]);
        }
        *number = size > 0 ? before + nudge * along / size : before;
        const misses next = measure(state, SEARCH_ROWS);
        if (!(next.squares < 0.9 * now.squares)) {
            *number = next.squares < now.squares ? *number : before;
            return;
        }
        now = next;
    }
}

/* Leaves the number at the fewest digits that fit about as well, if any do. */
static bool fit_number(search *state, double *number, const double *starts, int count,
                       double nudge) {
    double best = starts[0];
    double least = HUGE_VAL;
    for (int i = 0; i < count; i++) {
        *number = starts[i];
        const double squares = measure(state, SEARCH_ROWS).squares;
        best = squares < least ? starts[i] : best;
        least = fmin(least, squares);
    }
    *number = best;
    refine(state, number, nudge);
    const double exact = *number;
    const double worst = measure(state, SEARCH_ROWS).worst;
    double scale = 1;
    for (int digits = 0; worst <= state->tolerance && digits < 9; digits++) {
        *number = round(exact * scale) / scale + 0.0;
        if (measure(state, SEARCH_ROWS).worst <= fmin(2 * worst + 1e-4, state->tolerance)) {
            break;
        }
        scale *= 10;
    }
    return worst <= state->tolerance && fits(state);
}

static void try_times(search *state) {
    /* Stopped, backwards, in milliseconds, and the parts of Unity's _Time. */
    static const double scales[] = {1, 0, -1, 1000, 0.001, 0.05, 2, 3, 0.5};
    double offsets[41];
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        offsets[i] = ((double)i - 20) / 8;
    }
    char words[MESSAGE_CAPACITY];
    if (fit_number(state, &state->time_offset, offsets, (int)COUNT_OF(offsets), 1e-3)) {
        message_set(words, "the time is %.9g s %s", fabs(state->time_offset),
                    state->time_offset < 0 ? "earlier" : "later");
        name_mistake(state, "time", words);
    }
    state->time_offset = 0;
    if (fit_number(state, &state->time_scale, scales, (int)COUNT_OF(scales), 1e-4)) {
        message_set(words, "the time is multiplied by %.9g", state->time_scale);
        name_mistake(state, "time", words);
    }
    state->time_scale = 1;
}

static void try_number(search *state, const char *name, double *number) {
    const double right = *number;
    const double nudge = 1e-3 * (right != 0 ? fabs(right) : 1);
    const double before = measure(state, SEARCH_ROWS).squares;
    *number = right + 1 + fabs(right) / 8;
    const bool matters = measure(state, SEARCH_ROWS).squares != before;
    const double starts[] = {right,        right * 0.9,  right * 1.1,
                             right * 0.75, right * 1.33, right / 2,
                             right * 2,    -right,       1};
    if (matters && state->numbers_tried++ < MOST_NUMBERS &&
        fit_number(state, number, starts, (int)COUNT_OF(starts), nudge)) {
        char words[MESSAGE_CAPACITY];
        message_set(words, "%s is %.9g, not %.9g", name, *number, right);
        name_mistake(state, "parameter", words);
    }
    *number = right;
}

static void try_waves(search *state, const param_spec *spec, const param_value *value) {
    static const char *const names[] = {"direction[0]", "direction[1]", "wavelength",
                                        "steepness",    "amplitude",    "speed"};
    for (int i = 0; i < value->wave_count; i++) {
        wave *one = &value->waves[i];
        double *const numbers[] = {&one->direction[0], &one->direction[1], &one->wavelength,
                                   &one->steepness,    &one->amplitude,    &one->speed};
        for (size_t part = 0; part < COUNT_OF(numbers); part++) {
            char name[MESSAGE_CAPACITY];
            message_set(name, "%s[%d].%s", spec->name, i, names[part]);
            try_number(state, name, numbers[part]);
        }
    }
}

static void try_parameters(search *state) {
    const scene_object *object = &state->water->world->objects[state->water->object];
    for (int i = 0; i < object->stage->param_count; i++) {
        const param_spec *spec = &object->stage->params[i];
        param_value *value = &object->values[i];
        /* An integer may count a loop's turns, and a switch has no slope. */
        const int count = spec->is_whole || spec->type == PARAM_BOOL || spec->type == PARAM_COLOR
                              ? 0
                              : param_number_count(spec);
        for (int part = 0; part < min_int(count, MOST_NUMBERS); part++) {
            char name[MESSAGE_CAPACITY];
            message_set(name, "%s[%d]", spec->name, part);
            try_number(state, count > 1 ? name : spec->name, &PARAM_NUMBERS(value)[part]);
        }
        try_waves(state, spec, value);
    }
}

bool find_height_mistake(water_surface *water, const height_table *table, double tolerance,
                         height_mistake *found, failure *error) {
    search state = {water, table, tolerance, .time_scale = 1, .found = found, .error = error};
    found->cause = NULL;
    /* If the wrong rows are too few to be among those that are tried, anything would fit. */
    const bool shows = measure(&state, SEARCH_ROWS).worst > tolerance;
    if (shows && water->method == TIDE_WATER_SURFACE) {
        try_steps_back(&state);
    }
    if (shows && !found->cause && table->count >= FEWEST_ROWS_FOR_A_FIT) {
        try_times(&state);
        try_parameters(&state);
    }
    if (!found->cause) {
        *found = (height_mistake){"unknown", "no sideways motion left undone, other time or one "
                                             "other parameter explains the heights"};
    }
    return !state.failed;
}
