#include "check/doubts.h"

#include "check/tolerance/sensitive_lines.h"

#include <inttypes.h>
#include <string.h>

enum {
    /* An object counts if it has one of this many of the frame's pixels, as does a mistake that
     * must never pass. */
    LEAST_OBJECT = 200,
    /* One of this many of its pixels may be undetermined. Public shaders have a tenth at most, or
     * nearly half and more. */
    OPEN_SHARE = 4,
    /* Trials may miss one pixel for this many undetermined ones. On an H200, a hash that cuts out
     * leaves comes to one in 200. */
    STRAY_SHARE = 32,
    NAMED_SHARE = 1000, /* of the frame; finding the lines costs more than the verdict */
    /* Where surfaces fight, other trials flip the winner too, and depth ties take a third of the
     * pixels. A line along which two surfaces cross has few such. */
    TIE_SHARE = 8
};

/* Of the legal errors. A sine hash still moves by a third of its range. */
#define FAINT (1.0f / 64)

typedef struct {
    uint64_t pixels, undetermined;
    uint64_t swapped; /* excused, though the capture shows another colour altogether */
} object_tally;

static bool is_undetermined(const judged_part *part, size_t i) {
    return part->capture.spread && part->capture.spread[i].is_undetermined &&
           !part->capture.color[i].ignored;
}

static bool is_swapped(const judged_part *part, size_t i) {
    const uint8_t mark = part->marks[i];
    return (mark == EXCUSE_EDGE || mark == EXCUSE_DEPTH_TIE || mark == EXCUSE_COMBINED) &&
           levels_distance(part->capture.color[i], part->compared.reference.color[i]) > PLAIN_GAP;
}

static bool tally_objects(const judged_part *part, const pixel_spread *spread,
                          object_tally *tallies) {
    const scene *world = part->what.world;
    const size_t count = (size_t)world->width * (size_t)world->height;
    uint32_t(*ids)[4] = malloc(count * sizeof *ids);
    const frame_request request = {.layers[LAYER_IDS] = {ids, (size_t)world->width * sizeof *ids}};
    const bool succeeded =
        ids ? renderer_draw(part->compared.drawer, world, &request, part->compared.error)
            : FAIL_MEMORY(part->compared.error);
    for (size_t i = 0; succeeded && i < count; i++) {
        if (!part->capture.color[i].ignored) {
            object_tally *tally =
                &tallies[ids[i][0] == UINT32_MAX ? (uint32_t)world->object_count : ids[i][0]];
            tally->pixels++;
            tally->undetermined += spread && spread[i].is_undetermined;
            tally->swapped += is_swapped(part, i);
        }
    }
    free(ids);
    return succeeded;
}

static void point_to_line(finding *found) {
    if (found->line_count > 0) {
        text_add(&found->explanation, "; %s:%d %s", text_string(&found->lines->file),
                 found->lines->line, text_string(&found->lines->note));
    }
}

static bool is_open(const object_tally *tally) {
    return tally->undetermined * OPEN_SHARE > tally->pixels;
}

static bool is_hidden(const object_tally *tally) {
    return tally->swapped * 10 > tally->pixels * 9;
}

static void refuse_object(const char *name, const object_tally *tally, finding *found) {
    if (is_open(tally)) {
        text_add(&found->explanation,
                 "no pixel is wrong, but %.0f%% of %s is undetermined, so a pass would mean little",
                 100 * (double)tally->undetermined / (double)tally->pixels, name);
        point_to_line(found);
    } else {
        text_add(&found->explanation,
                 "%s is not in the capture, but lies so close to another surface that a depth "
                 "buffer may hide it; move the two apart, or the camera's near plane out",
                 name);
    }
    found->verdict = TIDE_CANNOT_JUDGE;
}

static bool may_lack_object(const judged_part *part, const finding *found, uint64_t least) {
    uint64_t swapped = found->marked[EXCUSE_EDGE] + found->marked[EXCUSE_DEPTH_TIE] +
                       found->marked[EXCUSE_COMBINED];
    if (swapped * 10 > least * 9) {
        swapped = 0;
        for (size_t i = 0; i < (size_t)found->width * (size_t)found->height; i++) {
            swapped += is_swapped(part, i);
        }
    }
    return swapped * 10 > least * 9;
}

static bool differs_plainly(const judged_part *part, size_t i) {
    return part->marks[i] < EXCUSE_COUNT &&
           levels_distance(part->capture.color[i], comparison_expected(&part->compared)->color[i]) >
               PLAIN_GAP;
}

/* Snapping tilts triangles too, and so swaps whole patches where an edge would move a line. */
static bool has_lost_a_fight(const judged_part *part, const outlier *one) {
    const int width = part->capture.width;
    if (one->reason != EXCUSE_EDGE || one->x + 3 > width || one->y + 3 > part->capture.height) {
        return one->reason == EXCUSE_DEPTH_TIE;
    }
    const pixel_region patch = {one->x, one->y, one->x + 3, one->y + 3};
    bool is_whole = true;
    for (pixel_walk at = walk_regions(&patch, 1, width); walk_on(&at);) {
        is_whole &= differs_plainly(part, at.index);
    }
    return is_whole;
}

/* Any of those pixels may as well be a mistake's, which bent one surface a little. */
static uint64_t count_fighting(const judged_part *part, uint64_t least) {
    const outlier_list *list = &part->compared.outliers;
    uint64_t lost = 0;
    uint64_t plain = 0;
    for (const outlier *one = list->items; one < list->items + list->count; one++) {
        if (one->reason != MARK_SAME && differs_plainly(part, outlier_pixel(list, one))) {
            plain++;
            lost += has_lost_a_fight(part, one);
        }
    }
    return plain >= least && lost * TIE_SHARE > plain ? plain : 0;
}

static void refuse_fight(uint64_t pixels, finding *found) {
    found->verdict = TIDE_CANNOT_JUDGE;
    text_add(&found->explanation,
             "no pixel is wrong, but %.1f%% differ plainly because a depth buffer can hardly tell "
             "two surfaces apart, so a pass would mean little; move them "
             "apart, or the camera's near plane out",
             100 * (double)pixels / ((double)found->width * found->height));
    point_to_line(found);
}

/* A fine pattern that sways is undetermined only for a GPU that errs near the limit, and undefined
 * maths only for one with another result. Where this one draws as the reference does, a pass is as
 * good as any, unless far smaller errors would do as much, as in a hash. */
static bool is_spread_unused(const judged_part *part, uint64_t least) {
    enum { USED = 2 * LEVEL };
    if (!part->capture.spread || !part->capture.has_color) {
        return false;
    }
    const levels *expected = comparison_expected(&part->compared)->color;
    uint64_t used = 0;
    for (size_t i = 0; i < (size_t)part->capture.width * (size_t)part->capture.height; i++) {
        used +=
            is_undetermined(part, i) && levels_distance(part->capture.color[i], expected[i]) > USED;
    }
    return used < least;
}

static bool tally_telling_spread(const judged_part *part, uint64_t least, object_tally *tallies) {
    const comparison *compared = &part->compared;
    if (!is_spread_unused(part, least)) {
        return tally_objects(part, part->capture.spread, tallies);
    }
    pixel_spread *faint = NULL;
    const bool succeeded = find_spread(compared->drawer, &part->what, FAINT, &compared->reference,
                                       &compared->scratch, &faint, compared->error) &&
                           tally_objects(part, faint, tallies);
    free(faint);
    return succeeded;
}

static bool weigh_objects(const judged_part *part, uint64_t least, finding *found) {
    const scene *world = part->what.world;
    if (found->undetermined * OPEN_SHARE <= least && !may_lack_object(part, found, least)) {
        return true;
    }
    object_tally *tallies = calloc((size_t)world->object_count + 1, sizeof *tallies);
    const bool succeeded =
        tallies ? tally_telling_spread(part, least, tallies) : FAIL_MEMORY(part->compared.error);
    /* What lies behind a hash is undetermined too, but less so than the object that has it. */
    int worst = -1;
    double most = -1;
    for (int i = 0; succeeded && i <= world->object_count; i++) {
        const object_tally *tally = &tallies[i];
        const bool has_shader = i < world->object_count && world->objects[i].text;
        const double share = tally->pixels > least && (is_open(tally) || is_hidden(tally))
                                 ? has_shader + (double)tally->undetermined / (double)tally->pixels
                                 : -1;
        worst = share > most ? i : worst;
        most = share > most ? share : most;
    }
    if (worst >= 0) {
        refuse_object(worst < world->object_count ? world->objects[worst].name : "the background",
                      &tallies[worst], found);
    }
    free(tallies);
    return succeeded;
}

static bool is_near_undetermined(const judged_part *part, int x, int y) {
    const captured_frame *capture = &part->capture;
    const pixel_region around = {max_int(x - BLOCK_SIDE, 0), max_int(y - BLOCK_SIDE, 0),
                                 min_int(x + BLOCK_SIDE, capture->width),
                                 min_int(y + BLOCK_SIDE, capture->height)};
    for (pixel_walk at = walk_regions(&around, 1, capture->width); walk_on(&at);) {
        if (is_undetermined(part, at.index)) {
            return true;
        }
    }
    return false;
}

/* A hash with a threshold puts sparks and specks where no trial did. */
static bool are_wrong_ones_doubtful(const judged_part *part, const finding *found) {
    const outlier_list *list = &part->compared.outliers;
    if (found->verdict != TIDE_FAIL || finding_wrong(found) * STRAY_SHARE > found->undetermined) {
        return false;
    }
    for (const outlier *one = list->items; one < list->items + list->count; one++) {
        if ((one->state & IS_UNLIKELY) ||
            ((one->state & IS_WRONG) && !is_near_undetermined(part, one->x, one->y))) {
            return false;
        }
    }
    return true;
}

static void refuse_fail(finding *found) {
    found->verdict = TIDE_CANNOT_JUDGE;
    text_add(&found->explanation,
             "%" PRIu64 " pixels are outside their range, but all lie among undetermined ones, so "
             "they may be right",
             finding_wrong(found));
    point_to_line(found);
}

static bool name_lines(const judged_part *part, bool for_fight, finding *found) {
    sensitive_lines lines;
    const comparison *compared = &part->compared;
    if (!find_sensitive_lines(compared->drawer, &part->what, &lines, compared->error)) {
        return false;
    }
    /* Only the last bits of a position decide a fight. */
    for (int k = 0; for_fight && k < lines.count; k++) {
        if (lines.items[k].is_of_precision) {
            const sensitive_line first = lines.items[k];
            memmove(lines.items + 1, lines.items, (size_t)k * sizeof first);
            lines.items[0] = first;
            break;
        }
    }
    for (int k = 0; k < lines.count && found->line_count < MAX_NAMED_LINES; k++) {
        named_line *named = &found->lines[found->line_count++];
        text_add(&named->file, "%s", lines.items[k].line.file);
        named->line = lines.items[k].line.number;
        describe_sensitive_line(&lines.items[k], part->what.world, &named->note);
    }
    return true;
}

bool weigh_doubts(const judged_part *part, finding *found) {
    const size_t count = (size_t)found->width * (size_t)found->height;
    for (size_t i = 0; part->capture.spread && i < count; i++) {
        found->undetermined += is_undetermined(part, i);
    }
    const uint64_t least = count / LEAST_OBJECT;
    const bool has_passed = found->verdict == TIDE_PASS;
    const bool is_doubtful = are_wrong_ones_doubtful(part, found);
    const uint64_t fighting = has_passed ? count_fighting(part, least) : 0;
    const bool is_worth_naming =
        is_doubtful || fighting > 0 || found->undetermined * NAMED_SHARE > count;
    if ((is_worth_naming && !name_lines(part, fighting > 0, found)) ||
        (has_passed && !weigh_objects(part, least, found))) {
        return false;
    }
    if (is_doubtful) {
        refuse_fail(found);
    } else if (fighting > 0 && found->verdict == TIDE_PASS) {
        refuse_fight(fighting, found);
    }
    return true;
}
