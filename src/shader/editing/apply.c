/* Copies the marked operations, with edits in place of some marks and nothing in place of the rest.
 * The result is finished as a compiled half is, so it has the bits that the edited text would. */
#include "shader/editing/editor.h"

#include "shader/program/expressions.h"
#include "shader/shader_limits.h"

#include <stdlib.h>

/* Many an edit makes a loop endless, and each would cost a frame's time to find that out. */
enum { MOST_EDITED_TURNS = 1024 };

typedef struct {
    const shader_editor *editor;
    const shader_edit *edits;
    int count;
    edit_mixture mixture;
    shader *result;
    workspace work;
} edit_job;

typedef struct {
    const edit_job *job;
    builder build;
    value_id *map;
    const site_mark **latest;
    bool *is_edited; /* for each site */
    value_id turn;   /* which edit a pixel shows; NO_VALUE if it shows them all */
    value_id zero, is_black;
    bool is_fragment;
    int loop_depth;
    value_id turns[MAX_NESTING + 1]; /* so far, of each open loop */
} half_copy;

/* The inputs count as flat, so that a derivative's neighbours take the pixel's own turn. */
static value_id turn_of_pixel(builder *build, int count) {
    build->flags = IS_FLAT;
    const value_id x = emit0(build, OP_INPUT, FRAGMENT_COORDINATE);
    const value_id y = emit0(build, OP_INPUT, FRAGMENT_COORDINATE + 1);
    build->flags = 0;
    const value_id place =
        OP3(MAD, OP1(FLOOR, y), FLOAT(TURN_STEP_PER_ROW), OP2(ADD, OP1(FLOOR, x), FLOAT(0.5f)));
    return OP1(FLOOR, OP2(MOD, place, FLOAT((float)count)));
}

static void replace(half_copy *copy, value_id is_shown, const site_value *value, value_id *words) {
    for (int i = 0; i < shape_words(value->shape); i++) {
        words[i] = emit3(&copy->build, OP_SELECT, is_shown, value->words[i], words[i]);
    }
}

enum { IN_EVERY_TURN = -1 };

static value_id shows_edit(half_copy *copy, int index) {
    builder *build = &copy->build;
    return copy->turn && index != IN_EVERY_TURN ? OP2(EQUAL, copy->turn, FLOAT((float)index))
                                                : emit_word(build, TRUE_WORD);
}

static void unwrap(half_copy *copy, int index, const site_mark *mark, value_id *words) {
    const shader_editor *editor = copy->job->editor;
    const formula_setting setting = {editor, &copy->build, copy->latest, .map = copy->map};
    const site_value inner =
        value_of_site(&setting, editor->sites.items[mark->site].node->parts[0]->site);
    if (is_same_shape(inner.shape, mark->shape)) {
        replace(copy, shows_edit(copy, index), &inner, words);
    }
}

static void apply_edit(half_copy *copy, const shader_edit *edit, int index, value_id *words) {
    builder *build = &copy->build;
    formula_setting setting = {
        copy->job->editor, build, copy->latest,
        copy->map,         edit,  .may_blacken = copy->is_fragment && copy->loop_depth == 0};
    const site_value value = evaluate_edit(&setting);
    const value_id is_shown = shows_edit(copy, index);
    if (value.shape.rows && edit->swapped_site) {
        const site_value own = value_of_site(&setting, edit->site);
        replace(copy, is_shown, &own, copy->map + copy->latest[edit->swapped_site]->first);
    }
    replace(copy, is_shown, &value, words);
    if (setting.blackens) {
        copy->is_black = OP2(OR, copy->is_black, OP2(AND, is_shown, setting.blackens));
    }
}

/* Each sees the values that those under it left. */
static void apply_stack(half_copy *copy, const shader_edit *top, const site_mark *mark,
                        value_id *words) {
    if (!top) {
        return;
    }
    apply_stack(copy, top->under, mark, words);
    if (top->site == mark->site) {
        apply_edit(copy, top, IN_EVERY_TURN, words);
        memcpy(copy->map + mark->first, words, (size_t)shape_words(mark->shape) * sizeof *words);
    }
}

static void copy_mark(half_copy *copy, const operation_list *from, const site_mark *mark) {
    const size_t count = (size_t)shape_words(mark->shape);
    value_id words[16] = {0};
    for (size_t i = 0; i < count; i++) {
        words[i] = copy->map[operands_of(from, mark->first + (value_id)i)[0]];
    }
    memcpy(copy->map + mark->first, words, count * sizeof *words);
    copy->latest[mark->site] = mark;
    copy->build.flags = 0;
    apply_stack(copy, copy->job->count ? copy->job->edits->under : NULL, mark, words);
    for (int i = 0; copy->is_edited[mark->site] && i < copy->job->count; i++) {
        if (copy->job->edits[i].site == mark->site) {
            apply_edit(copy, &copy->job->edits[i], i, words);
        } else if (copy->job->edits[i].unwrapped_site == mark->site) {
            unwrap(copy, i, mark, words);
        }
    }
    memcpy(copy->map + mark->first, words, count * sizeof *words);
}

static void copy_operation(half_copy *copy, const operation_list *from, value_id at) {
    const operation *op = &from->operations[at];
    value_id few[LOOKUP_OPERAND_COUNT] = {0};
    value_id *operands = op->operand_count <= LOOKUP_OPERAND_COUNT
                             ? few
                             : TAKE(copy->build.work, value_id, op->operand_count);
    for (int i = 0; i < op->operand_count; i++) {
        operands[i] = copy->map[operands_of(from, at)[i]];
    }
    builder *build = &copy->build;
    copy->loop_depth += (op->code == OP_LOOP) - (op->code == OP_END);
    value_id *turns = &copy->turns[copy->loop_depth];
    value_id next_turn = NO_VALUE;
    build->flags = 0;
    if (op->code == OP_WHILE) {
        next_turn = OP2(INT_ADD, *turns, INT(1));
        operands[1] = OP2(AND, operands[1], OP2(INT_LESS, next_turn, INT(MOST_EDITED_TURNS)));
    }
    build->flags = op->flags;
    copy->map[at] = emit(build, op->code, op->immediate, operands, op->operand_count);
    if (op->code == OP_LOOP) {
        *turns = OP2(CARRY, copy->map[at], copy->zero);
    } else if (op->code == OP_WHILE) {
        OP2(NEXT, *turns, next_turn);
    }
}

static half_program edit_half(edit_job *job, shader_half half) {
    workspace *work = &job->work;
    const marked_half *from = job->editor->marked->halves[half].marked;
    half_copy copy = {job, .map = TAKE(work, value_id, from->list.count),
                      .latest =
                          take_memory(work, sizeof(void *) * (size_t)job->editor->sites.count),
                      .is_edited = TAKE(work, bool, job->editor->sites.count),
                      .is_fragment = half == FRAGMENT_HALF};
    for (int i = 0; i < job->count; i++) {
        copy.is_edited[job->edits[i].site] = copy.is_edited[job->edits[i].unwrapped_site] = true;
    }
    builder *build = &copy.build;
    builder_start(build, work, from->list.count / 2);
    copy.zero = copy.is_black = INT(0);
    copy.turn = job->mixture == EDITS_IN_TURN ? turn_of_pixel(build, job->count) : NO_VALUE;
    const site_mark *mark = from->marks;
    for (value_id at = 1; at < from->list.count; at++) {
        build->line = from->list.operations[at].line;
        if (mark < from->marks + from->count && mark->first == at) {
            copy_mark(&copy, &from->list, mark);
            at += shape_words(mark++->shape) - 1;
        } else if (code_of(&from->list, at) != OP_NOTE) {
            copy_operation(&copy, &from->list, at);
        }
    }
    const int count = job->editor->marked->interface.output_words[half];
    value_id *outputs = TAKE(work, value_id, count);
    for (int word = 0; word < count; word++) {
        outputs[word] = copy.map[from->outputs[word]];
        if (copy.is_fragment && word >= FRAGMENT_COLOR && word < FRAGMENT_COLOR + 3) {
            outputs[word] = OP3(SELECT, copy.is_black, FLOAT(0), outputs[word]);
        }
    }
    return keep_half(work, &job->result->memory, &build->list, outputs, count);
}

static void edit_halves(void *argument) {
    edit_job *job = argument;
    const shader_editor *editor = job->editor;
    *job->result = *editor->marked;
    job->result->interface = editor->original->interface;
    job->result->memory = (workspace){.way_out = job->work.way_out, .error = job->work.error};
    unsigned reaches = 0;
    for (int i = 0; i < job->count; i++) {
        for (const shader_edit *edit = &job->edits[i]; edit; edit = edit->under) {
            reaches |= edit->reaches;
        }
    }
    for (shader_half half = 0; half < HALF_COUNT; half++) {
        const bool is_changed =
            reaches & (half == FRAGMENT_HALF ? REACHES_PIXEL : REACHES_POSITION | REACHES_VARYING);
        job->result->halves[half] =
            is_changed || !editor->unedited ? edit_half(job, half) : editor->unedited->halves[half];
    }
}

shader *shader_edited(const shader_editor *editor, const shader_edit *edits, int count,
                      edit_mixture mixture, failure *error) {
    if (count > 0 && edits->rewriting) {
        return shader_rewritten(editor, edits, error);
    }
    edit_job job = {editor, edits, count, mixture, .result = calloc(1, sizeof(shader))};
    if (!job.result) {
        (void)FAIL_MEMORY(error);
    } else if (!workspace_run(&job.work, edit_halves, &job, error)) {
        shader_free(job.result);
        job.result = NULL;
    }
    workspace_free(&job.work);
    return job.result;
}
