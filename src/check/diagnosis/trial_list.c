#include "check/diagnosis/trial_list.h"

/* More would take the memory of a large frame. */
enum { MOST_MUTATED_STATEMENTS = 160 };

/* A statement on which fewer of the wrong pixels depend is hardly what is wrong. Its common slips
 * are tried late, and only where they share drawings. */
#define LEAST_REACH 0.3f
#define LEAST_STIR 0.2f
#define COST_OF_A_COMMON_SLIP 4.05f
#define COST_OF_NO_REACH 3.5f

/* In bits: for each doubling of the statements that promise more, and for each statement between.
 */
#define COST_OF_RANK 0.6f
#define COST_OF_DISTANCE 0.5f

candidate *trial_list_propose(const trial_list *list) {
    variant what = candidate_variant(list->search->base);
    what.world = list->owner->world;
    candidate *guess = list->search->has_failed ? NULL : candidate_of_variant(&what);
    if (!list->search->has_failed && search_has_memory(list->search, guess != NULL)) {
        guess->owner = list->owner;
    }
    return guess;
}

bool draw_edits(const trial_list *list, const glance *look, const shader_edit *edits, int count,
                edit_mixture mixture) {
    cause_search *search = list->search;
    return !search_is_spent(search) && search_edit(search, list->stand, edits, count, mixture) &&
           search_draw_glance(search, list->stand, look);
}

impression glance_at_edit(const trial_list *list, const glance *look, const shader_edit *edit) {
    impression seen = {0};
    if (draw_edits(list, look, edit, 1, EDITS_TOGETHER)) {
        glance_impressions(look, &list->search->compared->scratch, 1, false, &seen);
    }
    return seen;
}

const shader_edit *trial_list_keep(const trial_list *list, const shader_edit *edit) {
    failure *error = list->search->compared->error;
    const shader_edit *kept =
        list->search->has_failed ? NULL : shader_editor_keep(list->owner->editor, edit, error);
    list->search->has_failed |= !kept && error->status == TIDE_ERROR_MEMORY;
    return kept;
}

int cheaper_trial_first(const void *a, const void *b) {
    const edit_trial *first = a;
    const edit_trial *second = b;
    return first->cost != second->cost ? (first->cost > second->cost) * 2 - 1
                                       : first->serial - second->serial;
}

static int earlier_first(const void *a, const void *b) {
    const float difference = ((const edit_trial *)a)->order - ((const edit_trial *)b)->order;
    return difference != 0 ? (difference > 0) * 2 - 1 : cheaper_trial_first(a, b);
}

static void sort_untried(trial_list *list) {
    qsort(list->trials + list->tried, (size_t)(list->count - list->tried), sizeof *list->trials,
          earlier_first);
}

/* A number to start from: the origin times `factor`, plus `step`. */
typedef struct {
    double factor, step;
    float cost;
} rung;

typedef struct {
    const rung *rungs;
    size_t count;
} ladder;

static ladder ladder_of(const shader_edit *edit) {
    static const rung none[] = {{1, 0, 0}};
    static const rung of_integer[] = {{1, 1, 0.5f}, {1, -1, 0.5f}, {2, 0, 1.5f},  {0.5, 0, 1.5f},
                                      {0, 0, 2},    {1, 2, 2.5f},  {1, -2, 2.5f}, {-1, 0, 2.5f}};
    static const rung of_zero[] = {{0, 1, 1},    {0, 0.5, 1.4f},  {0, 0.1, 1},
                                   {0, -1, 2},   {0, -0.5, 2.5f}, {0, -0.1, 2.5f},
                                   {0, 2, 2.5f}, {0, 0.01, 3},    {0, 10, 3}};
    static const rung of_literal[] = {
        {1.1, 0, 0.5f},  {2, 0, 0.7f},    {0.5, 0, 0.7f},   {-1, 0, 1.2f},   {1.5, 0, 1.2f},
        {10, 0, 1.4f},   {0.1, 0, 1.4f},  {0, 0, 1.4f},     {0.9, 0, 2.2f},  {1.25, 0, 2.2f},
        {0.75, 0, 2.2f}, {3, 0, 2.2f},    {0.25, 0, 2.2f},  {4, 0, 2.2f},    {1, 1, 2.2f},
        {1, -1, 2.4f},   {0, 1, 2.4f},    {1.01, 0, 2.4f},  {0.8, 0, 3.2f},  {1.2, 0, 3.2f},
        {1.3, 0, 3.2f},  {0.7, 0, 3.2f},  {1.4, 0, 3.2f},   {0.6, 0, 3.2f},  {1.75, 0, 3.4f},
        {0.4, 0, 3.4f},  {2.5, 0, 3.4f},  {0.333, 0, 3.4f}, {5, 0, 3.4f},    {0.2, 0, 3.4f},
        {1, 0.1, 4.2f},  {1, -0.1, 4.2f}, {1, 0.5, 4.2f},   {1, -0.5, 4.2f}, {1.6, 0, 4.2f},
        {100, 0, 4.4f},  {0.01, 0, 4.4f}};
    static const rung of_factor[] = {{1.1, 0, 0.3f}, {2, 0, 0.4f},    {0.5, 0, 0.4f},
                                     {1.5, 0, 2},    {0.75, 0, 2.2f}, {10, 0, 2.4f},
                                     {0.1, 0, 2.4f}, {3.14159, 0, 3}, {0.31831, 0, 3}};
    if (edit->kind != EDIT_NUMBER) {
        return (ladder){none, COUNT_OF(none)};
    }
    return edit->is_whole      ? (ladder){of_integer, COUNT_OF(of_integer)}
           : edit->number == 0 ? (ladder){of_zero, COUNT_OF(of_zero)}
           : edit->is_literal  ? (ladder){of_literal, COUNT_OF(of_literal)}
                               : (ladder){of_factor, COUNT_OF(of_factor)};
}

static bool counts(const statement_lead *lead) {
    return fabsf(lead->reach) >= LEAST_REACH;
}

static float delay_of(const trial_list *list, const shader_edit *edit) {
    return counts(&list->leads[edit->statement]) ? 0 : COST_OF_NO_REACH;
}

static void add_rungs(trial_list *list, const shader_edit *edit) {
    const ladder steps = ladder_of(edit);
    const edit_trial *first = list->trials + list->count;
    for (const rung *one = steps.rungs; one < steps.rungs + steps.count; one++) {
        const double exact = edit->number * one->factor + one->step;
        const double number = edit->is_whole ? floor(exact) : exact;
        bool is_new = edit->kind != EDIT_NUMBER || number != edit->number;
        for (const edit_trial *other = first; other < list->trials + list->count; other++) {
            is_new &= fabs(other->number - number) > 1e-6 * fabs(number);
        }
        if (is_new) {
            const float cost = edit->cost + one->cost;
            list->trials[list->count] =
                (edit_trial){edit, .number = number, .serial = list->count, .cost = cost,
                             .order = cost + delay_of(list, edit)};
            list->count++;
        }
    }
}

static void add_trials(trial_list *list, const shader_edit *edits, int count) {
    size_t most = (size_t)list->count + 1;
    for (int i = 0; i < count; i++) {
        most += ladder_of(&edits[i]).count;
    }
    edit_trial *grown = realloc(list->trials, most * sizeof *grown);
    if (!search_has_memory(list->search, grown)) {
        return;
    }
    list->trials = grown;
    for (const shader_edit *edit = edits; edit < edits + count; edit++) {
        const bool is_cheap = edit->reaches == REACHES_PIXEL && !edit->rewriting &&
                              edit->kind != EDIT_NUMBER && edit->cost <= COST_OF_A_COMMON_SLIP;
        if (edit->kind < EDIT_DISTURBANCE && (is_cheap || counts(&list->leads[edit->statement]))) {
            add_rungs(list, edit);
        }
    }
    sort_untried(list);
}

/* A statement that has no disturbance is taken to count. */
static void find_reaches(trial_list *list, const shader_edit *edits, int count) {
    for (int i = 0; i < list->statement_count; i++) {
        list->leads[i].reach = -1;
    }
    for (const shader_edit *edit = edits; edit < edits + count; edit++) {
        float *reach = &list->leads[edit->statement].reach;
        if (edit->kind == EDIT_DISTURBANCE && *reach < 0.95f) {
            const impression seen = glance_at_edit(list, list->search->look, edit);
            /* Every disturbance may have pushed the wrong pixels the way that they already lean. */
            *reach = fmaxf(*reach, fmaxf(seen.reach, seen.stir >= LEAST_STIR ? LEAST_REACH : 0));
        }
    }
}

void trial_list_open(trial_list *list, cause_search *search, const suspect *owner) {
    int count = 0;
    const shader_edit *edits = shader_editor_edits(owner->editor, &count);
    const int statements = shader_editor_statement_count(owner->editor);
    *list = (trial_list){search, owner, .statement_count = statements,
                         .leads = calloc((size_t)statements + 1, sizeof(statement_lead))};
    list->stand = trial_list_propose(list);
    if (search_has_memory(search, list->leads) && list->stand) {
        find_reaches(list, edits, count);
        add_trials(list, edits, count);
    }
}

void trial_list_close(trial_list *list) {
    candidate_free(list->stand);
    free(list->leads);
    free(list->trials);
    asset_release(list->owner);
}

static float promise_of(const trial_list *list, const statement_lead *lead) {
    return lead->has_cells ? glance_gain_of_cells(list->search->look, &lead->least)
                           : fmaxf(lead->best.seen.gain, lead->likeness);
}

/* For each statement that counts, how many promise more. Those whose edits are drawn one by one are
 * ranked apart from the rest. Null if memory has run out. */
static int *rank_statements(const trial_list *list) {
    int *ranks = calloc((size_t)list->statement_count + 1, sizeof *ranks);
    float *promises = calloc((size_t)list->statement_count + 1, sizeof *promises);
    const bool has_memory = search_has_memory(list->search, ranks && promises);
    for (int i = 0; has_memory && i < list->statement_count; i++) {
        const statement_lead *lead = &list->leads[i];
        promises[i] = counts(lead) ? promise_of(list, lead) : 0;
        for (int k = 0; k < i; k++) {
            ranks[promises[k] >= promises[i] ? i : k] +=
                list->leads[k].has_cells == lead->has_cells;
        }
    }
    free(promises);
    return ranks;
}

void trial_list_add_mutations(trial_list *list) {
    cause_search *search = list->search;
    int *ranks = rank_statements(list);
    bool *is_wanted = calloc((size_t)list->statement_count + 1, sizeof *is_wanted);
    if (search_has_memory(search, ranks && is_wanted) && !list->has_mutations) {
        for (int i = 0; i < list->statement_count; i++) {
            is_wanted[i] = counts(&list->leads[i]) && ranks[i] < MOST_MUTATED_STATEMENTS;
        }
        int count = 0;
        failure *error = search->compared->error;
        const shader_edit *edits =
            shader_editor_mutations(list->owner->editor, is_wanted, &count, error);
        search->has_failed |= !edits && error->status == TIDE_ERROR_MEMORY;
        if (edits) {
            add_trials(list, edits, count);
        }
    }
    list->has_mutations = true;
    free(ranks);
    free(is_wanted);
}

/* Edits that share drawings are too cheap to be worth putting off by much. */
void trial_list_order_by_promise(trial_list *list) {
    int *ranks = rank_statements(list);
    for (edit_trial *one = list->trials + list->tried; ranks && one < list->trials + list->count;
         one++) {
        const int statement = one->listed->statement;
        const float weight =
            one->listed->reaches != REACHES_PIXEL ? COST_OF_RANK : COST_OF_RANK / 4;
        one->order = one->cost + delay_of(list, one->listed) +
                     weight * (float)portable_log2(1 + ranks[statement]);
    }
    free(ranks);
    sort_untried(list);
}

void trial_list_order_around(trial_list *list, int statement) {
    uint8_t *distances = malloc((size_t)list->statement_count);
    if (search_has_memory(list->search,
                          distances &&
                              shader_editor_distances(list->owner->editor, statement, distances))) {
        for (edit_trial *one = list->trials + list->tried; one < list->trials + list->count;
             one++) {
            const int distance = distances[one->listed->statement];
            one->order = one->cost + COST_OF_DISTANCE * (float)abs(distance - 1);
        }
        sort_untried(list);
    }
    free(distances);
}

static void move_to(edit_trial *one, edit_trial *place) {
    const edit_trial moved = *one;
    *one = *place;
    *place = moved;
}

int trial_list_put_first(trial_list *list, int statement) {
    int count = 0;
    for (int i = list->tried; i < list->count; i++) {
        if (list->trials[i].listed->statement == statement) {
            move_to(&list->trials[i], &list->trials[list->tried + count++]);
        }
    }
    return count;
}

int trial_list_start_afresh(trial_list *list, float least_gain) {
    for (statement_lead *lead = list->leads; lead < list->leads + list->statement_count; lead++) {
        lead->has_cells = lead->has_tried_neighbours = false;
        lead->best.seen.gain = lead->built_on = 0;
    }
    int count = 0;
    for (int i = 0; i < list->tried; i++) {
        if (list->trials[i].rough_gain >= least_gain) {
            move_to(&list->trials[i], &list->trials[count++]);
        } else {
            list->trials[i].rough_gain = 0;
        }
    }
    return count;
}
