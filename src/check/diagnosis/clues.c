#include "check/diagnosis/clues.h"

#include <string.h>

#define NEARLY_ALL 0.95f
#define HARDLY_ANY 0.02f
/* Of the right pixels that the shader draws, a suspect line may change no more than this share. */
#define FEW 0.25f
#define LEAST_GAIN_OF_THE_NEAREST 0.5
#define ABOUT_AS_NEAR 0.85 /* a gain on the sample, against one on the frame */
/* An edit that does not match still gives its line away if it gains this much, and every other
 * line's leaves this many times the misfit. A port of a built-in stage may read nothing like its
 * twin, so there it takes more. */
#define TELLING_GAIN 0.4
#define TELLING_LEAD 1.25
#define TELLING_GAIN_IN_A_TWIN 0.95
#define TELLING_LEAD_IN_A_TWIN 3.0
/* From this gain on, the mistake is on one of the lines that come about as near. */
#define SURE_GAIN 0.85
/* Of the wrong pixels, those that must depend on the line. */
#define TELLING_REACH 0.8f

static void describe_channels(const glance *look, text *out) {
    static const char *const names[] = {"red", "green", "blue"};
    int wrong = 0;
    int off[3] = {0};
    int brighter = 0;
    int darker = 0;
    int count = 0;
    for (pixel_walk at = walk_glance(look); walk_on(&at); count++) {
        const int *difference = look->base[count];
        const int most = max_int(difference[0], max_int(difference[1], difference[2]));
        const int least = min_int(difference[0], min_int(difference[1], difference[2]));
        if (max_int(most, -least) > STRAY_GAP && !look->capture->color[at.index].ignored) {
            wrong++;
            brighter += least >= -ROUNDING_GAP;
            darker += most <= ROUNDING_GAP;
            for (int c = 0; c < 3; c++) {
                off[c] += abs(difference[c]) > ROUNDING_GAP;
            }
        }
    }
    const int nearly_all = max_int((int)ceilf(NEARLY_ALL * (float)wrong), 20);
    const bool is_depth = !look->capture->has_color;
    if (max_int(brighter, darker) >= nearly_all) {
        static const char *const ways[2][2] = {{"dark", "bright"}, {"near", "far"}};
        text_add(out, "; the wrong pixels are too %s", ways[is_depth][brighter > darker]);
    }
    for (int c = 0; c < 3 && !is_depth; c++) {
        if (off[c] >= nearly_all &&
            (float)(off[(c + 1) % 3] + off[(c + 2) % 3]) <= HARDLY_ANY * (float)wrong) {
            text_add(out, "; only %s is wrong", names[c]);
        }
    }
}

static text *add_line(clue_list *clues, const edit_description *told) {
    named_line *line = &clues->lines[clues->line_count++];
    line->line = told->line;
    text_add(&line->file, "%s", told->file);
    return &line->note;
}

static bool has_line(const clue_list *clues, const edit_description *told) {
    for (const named_line *line = clues->lines; line < clues->lines + clues->line_count; line++) {
        if (line->line == told->line && strcmp(text_string(&line->file), told->file) == 0) {
            return true;
        }
    }
    return false;
}

/* Returns whether a setting comes as near as any edit. */
static bool describe_nearest_setting(const edit_search *edits, text *out) {
    const cause_search *search = edits->search;
    const candidate *best = NULL;
    for (int i = 0; i < search->listed; i++) {
        const candidate *guess = search->shortlist[i];
        best = !best || guess->misfit < best->misfit ? guess : best;
    }
    const double to_beat =
        fmax(LEAST_GAIN_OF_THE_NEAREST, ABOUT_AS_NEAR * leading_gain(&edits->best));
    if (!best || best->field.count == 0 || search_gain(search, best->misfit) < to_beat) {
        return false;
    }
    text_add(out, "; it comes nearest if ");
    candidate_describe_setting(best, out);
    return true;
}

static bool is_telling(const edit_search *edits, const finalist *nearest, int line_count) {
    const double gain = finalist_gain(&edits->best, nearest);
    if (nearest->list->owner->twin_of) {
        return gain >= TELLING_GAIN_IN_A_TWIN && line_count == 1;
    }
    return gain >= (line_count == 1 ? TELLING_GAIN : SURE_GAIN) &&
           (gain >= SURE_GAIN ||
            fabsf(nearest->list->leads[nearest->edit.statement].reach) >= TELLING_REACH);
}

static void describe_nearest_edits(const edit_search *edits, clue_list *clues) {
    const finalist *leader = leading_finalist(&edits->best);
    if (finalist_gain(&edits->best, leader) < TELLING_GAIN) {
        return;
    }
    const finalist *nearest[MAX_NAMED_LINES];
    const int count = nearest_finalists(
        &edits->best, leader->list->owner->twin_of ? TELLING_LEAD_IN_A_TWIN : TELLING_LEAD,
        nearest);
    clues->is_line_known = is_telling(edits, nearest[0], count);
    if (!clues->is_line_known) {
        text_add(&clues->words, "; an edit of %s:%d comes nearest", nearest[0]->told.file,
                 nearest[0]->told.line);
    }
    for (int i = 0; i < (clues->is_line_known ? count : min_int(count, MOST_NEAR_LINES)); i++) {
        text_add(add_line(clues, &nearest[i]->told), "%.0f%% of the difference goes if %s",
                 fmin(floor(100 * finalist_gain(&edits->best, nearest[i])), 99),
                 nearest[i]->told.words);
    }
}

/* A glance that is spread evenly in and around the box, so that it has right pixels too. */
static glance *look_around(cause_search *search, pixel_region box) {
    const captured_frame *capture = search->compared->capture;
    float *weights = calloc((size_t)count_patches(capture), sizeof *weights);
    if (weights) {
        weigh_patches_around(capture, box, 1, weights);
    }
    glance *look = search_take_glance(search, weights, MOST_PATCHES);
    free(weights);
    return look;
}

/* For each statement that nearly all wrong pixels depend on, the share of the right ones that do;
 * and 1 for the others. Returns the most of the first. */
static float find_stirs(const trial_list *list, const glance *around, float *stirs) {
    int count = 0;
    const shader_edit *edits = shader_editor_edits(list->owner->editor, &count);
    float most = 0;
    for (int i = 0; i < list->statement_count; i++) {
        stirs[i] = list->leads[i].reach >= NEARLY_ALL ? 0 : 1;
    }
    for (const shader_edit *edit = edits; edit < edits + count; edit++) {
        if (edit->kind == EDIT_DISTURBANCE && list->leads[edit->statement].reach >= NEARLY_ALL) {
            float *stir = &stirs[edit->statement];
            *stir = fmaxf(*stir, glance_at_edit(list, around, edit).stir);
            most = fmaxf(most, *stir);
        }
    }
    return most;
}

static void describe_lines(const trial_list *list, const float *stirs, float drawn,
                           clue_list *clues) {
    int count = 0;
    const shader_edit *edits = shader_editor_edits(list->owner->editor, &count);
    int listed = 0;
    const char *named_file = "";
    for (const shader_edit *edit = edits; edit < edits + count && listed < MOST_SUSPECT_LINES;
         edit++) {
        if (edit->kind != EDIT_DISTURBANCE || stirs[edit->statement] > FEW * drawn) {
            continue;
        }
        const edit_description told = suspect_describe(list->owner, edit);
        if (!has_line(clues, &told)) {
            text_add(add_line(clues, &told), "the wrong pixels depend on it, and few others do");
            text_add(&clues->words, "%s",
                     listed++ ? ", " : "; the wrong pixels depend on lines that few others do: ");
            describe_place(&told, named_file, &clues->words);
            named_file = told.file;
        }
    }
}

static void describe_faces(const trial_list *list, const glance *around, float drawn, text *out) {
    int count = 0;
    const shader_edit *edits = shader_editor_edits(list->owner->editor, &count);
    const shader_edit *paint = edits;
    while (paint < edits + count && paint->kind != EDIT_BACK_FACES) {
        paint++;
    }
    if (paint == edits + count || !list->search->compared->capture->has_color) {
        return;
    }
    const float of_wrong = glance_at_edit(list, list->search->look, paint).reach;
    const float of_right = glance_at_edit(list, around, paint).stir / drawn;
    if (of_wrong >= NEARLY_ALL && of_right <= FEW) {
        text_add(out, "; only back faces are wrong");
    } else if (of_wrong <= HARDLY_ANY && of_right >= 1 - FEW) {
        text_add(out, "; only front faces are wrong");
    }
}

static void study_shader(const trial_list *list, const glance *around, clue_list *clues) {
    float *stirs = calloc((size_t)list->statement_count + 1, sizeof *stirs);
    const float drawn =
        search_has_memory(list->search, stirs) ? find_stirs(list, around, stirs) : 0;
    /* Where all that it draws is wrong, nothing sets one line apart. */
    if (drawn > 2 * HARDLY_ANY && !search_is_spent(list->search)) {
        describe_faces(list, around, drawn, &clues->words);
        describe_lines(list, stirs, drawn, clues);
    }
    free(stirs);
}

void gather_clues(const edit_search *edits, pixel_region box, clue_list *clues) {
    enum { WORK_FOR_CLUES = 600 };
    cause_search *search = edits->search;
    work_meter *meter = search->meter;
    describe_channels(search->look, &clues->words);
    if (!describe_nearest_setting(edits, &clues->words)) {
        describe_nearest_edits(edits, clues);
    }
    if (edits->list_count > 0 && !clues->is_line_known) {
        meter->limit = fmax(meter->limit, meter->done + WORK_FOR_CLUES);
        glance *around = look_around(search, box);
        if (!search->has_failed) {
            study_shader(edits->lists, around, clues);
        }
        glance_free(around);
    }
}

static void name_line(const clue_list *clues, finding *found) {
    const named_line *line = clues->lines;
    text *out = finding_add_cause(found, "shader");
    text_add(out, "%s:%d: no edit that was tried matches fully, but %s", text_string(&line->file),
             line->line, text_string(&line->note));
    if (clues->line_count == 1) {
        text_add(out, ", and no other line comes near");
    } else {
        text_add(out, "; %d other line%s about as near", clues->line_count - 1,
                 clues->line_count == 2 ? " comes" : "s come");
    }
    text_add(&found->file, "%s", text_string(&line->file));
    found->line = line->line;
    found->explanation.failed |= line->file.failed || line->note.failed;
}

void conclude_from_clues(const clue_list *clues, unsigned flags, finding *found) {
    if (clues->is_line_known) {
        name_line(clues, found);
    } else {
        finding_default_cause(found, flags);
        text_add(&found->explanation, "%s", text_string(&clues->words));
        found->explanation.failed |= clues->words.failed;
    }
    if (clues->is_line_known && clues->line_count == 1) {
        return;
    }
    for (int i = clues->line_count - 1; i >= 0; i--) {
        const named_line *line = &clues->lines[i];
        text_add(finding_add_first_line(found, text_string(&line->file), line->line), "%s",
                 text_string(&line->note));
        found->explanation.failed |= line->file.failed || line->note.failed;
    }
}

void clue_list_free(clue_list *clues) {
    text_free(&clues->words);
    for (int i = 0; i < clues->line_count; i++) {
        text_free(&clues->lines[i].file);
        text_free(&clues->lines[i].note);
    }
}
