#include "water/height_mistakes.h"

#include "base/maths.h"

enum {
    GLANCE_ROWS = 3,
    SEARCH_ROWS = 12,
    PROOF_ROWS = 256,
    /* One number can be fitted to any one row, and often to a few. */
    FEWEST_ROWS_FOR_A_FIT = 6,
    MOST_NUMBERS = 256,
    MOST_STEPS_BACK = 8,
    /* An engine's clock and a script's often start a loading screen apart. */
    OFFSETS_A_SECOND = 8,
    SHORTLISTED_OFFSETS = 8,
    NEAR_OFFSETS = 20,
    FAR_OFFSETS = 30 * OFFSETS_A_SECOND
};

/* Where the port looks, from the row's x and z. */
typedef struct {
    const char *words;
    double from[2][2];
} axes;

static const axes all_axes[] = {
    {"", {{1, 0}, {0, 1}}},
    {"z is negated, as between engines of opposite hands", {{1, 0}, {0, -1}}},
    {"x is negated", {{-1, 0}, {0, 1}}},
    {"x and z are negated", {{-1, 0}, {0, -1}}},
    {"x and z are swapped", {{0, 1}, {1, 0}}}};

typedef struct {
    water_surface *water;
    const height_table *table;
    double tolerance;
    double time_scale, time_offset; /* the port's time, from the row's */
    const axes *looks;
    double lift;              /* of the port's water above the scene's */
    double unchanged_squares; /* of the search rows, with no mistake but the steps back */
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
        for (int axis = 0; axis < 2; axis++) {
            points[i][axis] =
                state->looks->from[axis][0] * row->x + state->looks->from[axis][1] * row->z;
        }
        points[i][2] = clamp_double(time, -1e9, 1e9);
        heights[i] = row->height - state->lift;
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

/* A few rows are enough to rule out most offsets. */
static void shortlist_time_offsets(search *state, int each_way, double best[SHORTLISTED_OFFSETS]) {
    double squares[SHORTLISTED_OFFSETS];
    for (int i = 0; i <= 2 * each_way; i++) {
        state->time_offset = (double)(i - each_way) / OFFSETS_A_SECOND;
        const double own = measure(state, GLANCE_ROWS).squares;
        int at = min_int(i, SHORTLISTED_OFFSETS - 1);
        if (i < SHORTLISTED_OFFSETS || own < squares[at]) {
            for (; at > 0 && own < squares[at - 1]; at--) {
                squares[at] = squares[at - 1];
                best[at] = best[at - 1];
            }
            squares[at] = own;
            best[at] = state->time_offset;
        }
    }
}

static void try_time_offsets(search *state, int each_way) {
    double offsets[SHORTLISTED_OFFSETS] = {0};
    shortlist_time_offsets(state, each_way, offsets);
    if (fit_number(state, &state->time_offset, offsets, SHORTLISTED_OFFSETS, 1e-3)) {
        char words[MESSAGE_CAPACITY];
        message_set(words, "the time is %.9g s %s", fabs(state->time_offset),
                    state->time_offset < 0 ? "earlier" : "later");
        name_mistake(state, "time", words);
    }
    state->time_offset = 0;
}

static void try_time_scales(search *state) {
    /* Stopped, backwards, in milliseconds, and the parts of Unity's _Time. */
    static const double scales[] = {1, 0, -1, 1000, 0.001, 0.05, 2, 3, 0.5};
    char words[MESSAGE_CAPACITY];
    if (fit_number(state, &state->time_scale, scales, (int)COUNT_OF(scales), 1e-4)) {
        message_set(words, "the time is multiplied by %.9g", state->time_scale);
        name_mistake(state, "time", words);
    }
    state->time_scale = 1;
}

static void try_number(search *state, const char *name, double *number) {
    const double right = *number;
    const double nudge = 1e-3 * (right != 0 ? fabs(right) : 1);
    *number = right + 1 + fabs(right) / 8;
    const bool matters = measure(state, SEARCH_ROWS).squares != state->unchanged_squares;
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

static void try_axes(search *state) {
    for (state->looks = all_axes + 1; state->looks < all_axes + COUNT_OF(all_axes);
         state->looks++) {
        if (fits(state)) {
            name_mistake(state, "axes", state->looks->words);
        }
    }
    state->looks = all_axes;
}

static void try_level(search *state) {
    if (fit_number(state, &state->lift, &(double){0}, 1, 1e-3)) {
        char words[MESSAGE_CAPACITY];
        message_set(words, "the water lies %.9g m %s", fabs(state->lift),
                    state->lift < 0 ? "lower" : "higher");
        name_mistake(state, "level", words);
    }
    state->lift = 0;
}

static void try_one_change(search *state) {
    state->numbers_tried = 0;
    state->unchanged_squares = measure(state, SEARCH_ROWS).squares;
    try_time_offsets(state, NEAR_OFFSETS);
    try_time_scales(state);
    try_parameters(state);
    try_axes(state);
    try_level(state);
    if (!state->found->cause) {
        try_time_offsets(state, FAR_OFFSETS);
    }
}

/* Most ports never undo the sideways motion, so that is tried with each other mistake too. */
static void try_change_without_steps_back(search *state) {
    height_mistake *found = state->found;
    const misses undone = measure(state, SEARCH_ROWS);
    state->water->steps = 0;
    const misses left = measure(state, SEARCH_ROWS);
    bool moves_sideways = false;
    for (int i = 0; i < left.count; i++) {
        moves_sideways |= fabs(left.error[i] - undone.error[i]) > state->tolerance;
    }
    if (moves_sideways) {
        try_one_change(state);
    }
    state->water->steps = UNTIL_SOLVED;
    if (found->cause) {
        const height_mistake other = *found;
        message_set(found->explanation, "%s, and the sideways motion is not undone either",
                    other.explanation);
    }
}

bool find_height_mistake(water_surface *water, const height_table *table, double tolerance,
                         height_mistake *found, failure *error) {
    search state = {water,          table,         tolerance, .time_scale = 1, .looks = all_axes,
                    .found = found, .error = error};
    found->cause = NULL;
    /* If the wrong rows are too few to be among those that are tried, anything would fit. */
    const bool shows = measure(&state, SEARCH_ROWS).worst > tolerance;
    if (shows && water->method == TIDE_WATER_SURFACE) {
        try_steps_back(&state);
    }
    if (shows && !found->cause && table->count >= FEWEST_ROWS_FOR_A_FIT) {
        try_one_change(&state);
        if (!found->cause && water->method == TIDE_WATER_SURFACE) {
            try_change_without_steps_back(&state);
        }
    }
    if (!found->cause) {
        *found = (height_mistake){
            "unknown", "no one change of the time, a parameter, the axes or the level explains the "
                       "heights, whether or not the sideways motion is undone"};
    }
    return !state.failed;
}
