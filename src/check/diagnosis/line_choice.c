#include "check/diagnosis/line_choice.h"

#include "check/diagnosis/shortlist.h"

#define LEAST_GAIN_TO_SUBMIT 0.4
/* A line's further edits that fit mostly say the same thing again, and add little to its odds. */
#define SHARE_OF_OTHER_SPELLINGS 0.1
#define SHARE_OF_PEERS 0.7
#define WEIGHT_OF_NEARNESS 30.0

static double least_misfit(const finalist_list *best) {
    double least = INFINITY;
    for (int i = 0; i < best->count; i++) {
        least = fmin(least, best->items[i].misfit);
    }
    return least;
}

/* The most misfit with which a finalist is as good as the best. */
static double tying_misfit(const finalist_list *best) {
    const double least = least_misfit(best);
    const double gained = fmax(best->base_misfit - least, 0);
    return least + fmin(0.02 * least + 0.0002 * gained + 2, 0.01 * gained);
}

typedef struct {
    const finalist *cheapest;
    double weight; /* 2 to the minus cost */
} tied_line;

static int heavier_first(const void *a, const void *b) {
    const tied_line *first = a;
    const tied_line *second = b;
    return first->weight != second->weight
               ? (first->weight < second->weight) - (first->weight > second->weight)
               : (first->cheapest > second->cheapest) - (first->cheapest < second->cheapest);
}

/* A kind of slip is no likelier for having more places to fall on. */
static double odds_of(const shader_edit *edit, float cost) {
    return portable_exp2(-cost - SHARE_OF_PEERS * portable_log2(max_int(edit->peers, 1)));
}

static double odds_of_line(const finalist *cheapest) {
    const trial_list *list = cheapest->list;
    double others = 0;
    for (const edit_trial *one = list->trials; one < list->trials + list->tried; one++) {
        if (one->listed->statement == cheapest->edit.statement &&
            one->rough_gain >= 0.99f * cheapest->glance_gain) {
            others += odds_of(one->listed, fmaxf(one->cost, cheapest->edit.cost));
        }
    }
    return odds_of(&cheapest->edit, cheapest->edit.cost) + SHARE_OF_OTHER_SPELLINGS * others;
}

/* The lines that have a finalist with no more than that misfit, the likeliest first. */
static int list_lines(const finalist_list *best, double limit, tied_line ties[MOST_FINALISTS]) {
    int count = 0;
    for (const finalist *one = best->items; one < best->items + best->count; one++) {
        if (!(one->misfit <= limit) || isinf(limit)) {
            continue;
        }
        tied_line *line = ties;
        while (line < ties + count && !is_same_line(&line->cheapest->told, &one->told)) {
            line++;
        }
        if (line == ties + count) {
            ties[count++] = (tied_line){one, 0};
        }
        line->cheapest = one->edit.cost < line->cheapest->edit.cost ? one : line->cheapest;
    }
    for (tied_line *line = ties; line < ties + count; line++) {
        line->weight = odds_of_line(line->cheapest);
    }
    qsort(ties, (size_t)count, sizeof *ties, heavier_first);
    return count;
}

const finalist *leading_finalist(const finalist_list *best) {
    tied_line ties[MOST_FINALISTS];
    return list_lines(best, tying_misfit(best), ties) > 0 ? ties->cheapest : NULL;
}

int nearest_finalists(const finalist_list *best, double lead,
                      const finalist *nearest[MAX_NAMED_LINES]) {
    tied_line ties[MOST_FINALISTS];
    const double least = least_misfit(best);
    const int count = min_int(list_lines(best, lead * least, ties), MAX_NAMED_LINES);
    /* Each line is shown by its nearest edit, and is the likelier for being nearer. */
    for (int i = 0; i < count; i++) {
        for (const finalist *one = best->items; one < best->items + best->count; one++) {
            const bool is_nearer = is_same_line(&one->told, &ties[i].cheapest->told) &&
                                   one->misfit < 0.98 * ties[i].cheapest->misfit;
            ties[i].cheapest = is_nearer ? one : ties[i].cheapest;
        }
        ties[i].weight *=
            portable_pow(least / fmax(ties[i].cheapest->misfit, least + 1e-9), WEIGHT_OF_NEARNESS);
    }
    qsort(ties, (size_t)count, sizeof *ties, heavier_first);
    for (int i = 0; i < count; i++) {
        nearest[i] = ties[i].cheapest;
    }
    return count;
}

static const char *cause_of(const shader_edit *edit) {
    return edit->kind == EDIT_PRECISION   ? "precision"
           : edit->kind == EDIT_UNDEFINED ? "undefined_maths"
                                          : "shader";
}

static void explain(const tied_line *ties, int count, candidate *guess) {
    const finalist *leader = ties->cheapest;
    text *out = &guess->explanation;
    text_add(out, "%s:%d: the capture matches if %s", leader->told.file, leader->told.line,
             leader->told.words);
    const char *stage = leader->list->owner->twin_of;
    if (is_shared_by_twins(leader)) {
        text_add(out, " (the twin of %s includes this text)", stage);
    } else if (stage) {
        text_add(out, " (`tidemark init %s --shader` writes this text)", stage);
    }
    guess->line_count = min_int(count, MAX_NAMED_LINES);
    for (int i = 0; i < guess->line_count; i++) {
        const edit_description *told = &ties[i].cheapest->told;
        guess->lines[i] = *told;
        if (i > 0) {
            text_add(out, "%s",
                     i == 1                      ? "; it matches as well with an edit of "
                     : i + 1 < guess->line_count ? ", "
                                                 : " or ");
            describe_place(told, leader->told.file, out);
        }
    }
}

void submit_leader(finalist_list *best) {
    cause_search *search = best->search;
    tied_line ties[MOST_FINALISTS];
    const int count = list_lines(best, tying_misfit(best), ties);
    const finalist *leader = count > 0 ? ties->cheapest : NULL;
    if (!leader || finalist_gain(best, leader) < LEAST_GAIN_TO_SUBMIT) {
        return;
    }
    candidate *earlier = NULL;
    for (int i = 0; i < search->listed; i++) {
        earlier = search->shortlist[i]->owner ? search->shortlist[i] : earlier;
    }
    /* The same leader keeps its verdict, though more lines may now tie with it. */
    if (earlier && leader == best->submitted) {
        text_free(&earlier->explanation);
        explain(ties, count, earlier);
        search_has_memory(search, !earlier->explanation.failed);
        return;
    }
    search_unlist(search, earlier);
    candidate_free(earlier);
    candidate *guess = candidate_with(leader->list, &leader->edit);
    if (guess) {
        guess->cause = cause_of(&leader->edit);
        guess->cost = leader->edit.cost;
        guess->is_in_shared_text = is_shared_by_twins(leader);
        explain(ties, count, guess);
        search_submit(search, guess);
    }
    best->submitted = leader;
}
