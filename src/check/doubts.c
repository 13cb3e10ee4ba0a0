#include "check/doubts.h"

#include "check/tolerance/sensitive_lines.h"

#include <inttypes.h>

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
    SWAPPED = 8 * LEVEL /* as a mistake that must never pass */
};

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
           levels_distance(part->capture.color[i], part->compared.reference.color[i]) > SWAPPED;
}

static bool tally_objects(const judged_part *part, object_tally *tallies) {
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
            tally->undetermined += is_undetermined(part, i);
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

static bool weigh_pass(const judged_part *part, finding *found) {
    const scene *world = part->what.world;
    const uint64_t least = (uint64_t)world->width * (uint64_t)world->height / LEAST_OBJECT;
    if (found->undetermined * OPEN_SHARE <= least && !may_lack_object(part, found, least)) {
        return true;
    }
    object_tally *tallies = calloc((size_t)world->object_count + 1, sizeof *tallies);
    const bool succeeded =
        tallies ? tally_objects(part, tallies) : FAIL_MEMORY(part->compared.error);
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

static bool name_lines(const judged_part *part, finding *found) {
    sensitive_lines lines;
    const comparison *compared = &part->compared;
    if (!find_sensitive_lines(compared->drawer, &part->what, false, &lines, compared->error) ||
        (lines.count == 0 &&
         !find_sensitive_lines(compared->drawer, &part->what, true, &lines, compared->error))) {
        return false;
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
    const bool is_doubtful = are_wrong_ones_doubtful(part, found);
    const bool is_worth_naming = is_doubtful || found->undetermined * NAMED_SHARE > count;
    if (is_worth_naming && !name_lines(part, found)) {
        return false;
    }
    if (found->verdict == TIDE_PASS) {
        return weigh_pass(part, found);
    }
    if (is_doubtful) {
        refuse_fail(found);
    }
    return true;
}
