/* How many statements a value passes through on its way from one statement to another. */
#include "shader/editing/editor.h"

#include "base/maths.h"

#include <stdlib.h>

typedef struct {
    const shader_editor *editor;
    int origin;
    uint8_t *distances;         /* for each statement */
    uint8_t *steps[HALF_COUNT]; /* for each operation */
} flow;

static void lower(uint8_t *value, int other) {
    *value = (uint8_t)min_int(*value, other);
}

/* A value leaves its statement at the root. */
static void pass_mark(const flow *along, const site_mark *mark, bool is_forward, uint8_t *steps) {
    const site *place = &along->editor->sites.items[mark->site];
    const bool leaves = !place->parent && mark->site == place->node->site;
    const bool is_own = place->statement == along->origin;
    if (*steps == UNRELATED && !is_own) {
        return;
    }
    const int arrived = is_own ? 0 : *steps + (leaves && !is_forward);
    if (!place->is_target) {
        lower(&along->distances[place->statement], arrived);
    }
    *steps = is_own && place->is_target
                 ? *steps
                 : (uint8_t)min_int(arrived + (leaves && is_forward), UNRELATED - 1);
}

/* Where the vertex half gives what this operation reads, if that is a varying; or else null. */
static uint8_t *at_vertex_output(const flow *along, shader_half half, const operation *op) {
    const shader *marked = along->editor->marked;
    const bool is_varying = half == FRAGMENT_HALF && op->code == OP_INPUT &&
                            op->immediate >= FIRST_VARYING &&
                            op->immediate < (uint32_t)marked->interface.output_words[VERTEX_HALF];
    const value_id *outputs = marked->halves[VERTEX_HALF].marked->outputs;
    return is_varying ? &along->steps[VERTEX_HALF][outputs[op->immediate]] : NULL;
}

static void flow_forward(const flow *along, shader_half half) {
    const marked_half *marked = along->editor->marked->halves[half].marked;
    const operation_list *list = &marked->list;
    uint8_t *steps = along->steps[half];
    const site_mark *mark = marked->marks;
    for (value_id at = 1; at < list->count; at++) {
        const uint8_t *given = at_vertex_output(along, half, &list->operations[at]);
        lower(&steps[at], given ? *given : UNRELATED);
        for (int i = 0; i < list->operations[at].operand_count; i++) {
            lower(&steps[at], steps[operands_of(list, at)[i]]);
        }
        if (mark < marked->marks + marked->count && at >= mark->first) {
            pass_mark(along, mark, true, &steps[at]);
            mark += at == mark->first + shape_words(mark->shape) - 1;
        }
    }
}

static void flow_backward(const flow *along, shader_half half) {
    const marked_half *marked = along->editor->marked->halves[half].marked;
    const operation_list *list = &marked->list;
    uint8_t *steps = along->steps[half];
    int left = marked->count;
    for (value_id at = list->count - 1; at > 0; at--) {
        const site_mark *mark = left > 0 ? &marked->marks[left - 1] : NULL;
        if (mark && at < mark->first + shape_words(mark->shape)) {
            pass_mark(along, mark, false, &steps[at]);
            left -= at == mark->first;
        }
        for (int i = 0; i < list->operations[at].operand_count; i++) {
            lower(&steps[operands_of(list, at)[i]], steps[at]);
        }
        uint8_t *given = at_vertex_output(along, half, &list->operations[at]);
        if (given) {
            lower(given, steps[at]);
        }
    }
}

bool shader_editor_distances(const shader_editor *editor, int origin, uint8_t *distances) {
    const size_t counts[HALF_COUNT] = {
        (size_t)editor->marked->halves[VERTEX_HALF].marked->list.count,
        (size_t)editor->marked->halves[FRAGMENT_HALF].marked->list.count};
    uint8_t *steps = malloc(counts[0] + counts[1]);
    if (!steps) {
        return false;
    }
    const flow along = {editor, origin, distances, {steps, steps + counts[0]}};
    memset(distances, UNRELATED, (size_t)editor->statements.count);
    memset(steps, UNRELATED, counts[0] + counts[1]);
    flow_forward(&along, VERTEX_HALF);
    flow_forward(&along, FRAGMENT_HALF);
    memset(steps, UNRELATED, counts[0] + counts[1]);
    flow_backward(&along, FRAGMENT_HALF);
    flow_backward(&along, VERTEX_HALF);
    distances[origin] = 0;
    free(steps);
    return true;
}
