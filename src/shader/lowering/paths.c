/* Which lanes come which way, and what their variables hold where two ways meet. */
#include "shader/lowering/lowering.h"

const path *first_path(lowering *low, value_id turning) {
    const value_id always = emit_word(&low->build, TRUE_WORD);
    const path first = {.in_turn = always, .reached = turning ? turning : always, .line = -1};
    return copy_memory(low->work, &first, sizeof first);
}

const path *narrow_path(lowering *low, const path *from, value_id condition) {
    builder *build = &low->build;
    if (!from || is_constant(&build->list, condition)) {
        return from && build->list.operations[condition].immediate ? from : NULL;
    }
    const path narrower = {.parent = from,
                           .condition = condition,
                           .in_turn = emit2(build, OP_AND, from->in_turn, condition),
                           .reached = emit2(build, OP_AND, from->reached, condition),
                           .depth = from->depth + 1,
                           .line = build->line};
    return copy_memory(low->work, &narrower, sizeof narrower);
}

void merge_states(lowering *low, state *into, state other) {
    builder *build = &low->build;
    if (!into->path) {
        *into = other;
        return;
    }
    const path *ways[2] = {into->path, other.path};
    value_id since_fork[2] = {emit_word(build, TRUE_WORD), emit_word(build, TRUE_WORD)};
    while (ways[0] != ways[1]) {
        const int deeper = ways[1]->depth > ways[0]->depth;
        build->line = ways[deeper]->line;
        since_fork[deeper] = emit2(build, OP_AND, ways[deeper]->condition, since_fork[deeper]);
        ways[deeper] = ways[deeper]->parent;
    }
    const bool is_other_simpler = other.path->depth < into->path->depth;
    const value_id is_other =
        is_other_simpler ? since_fork[1] : emit1(build, OP_NOT, since_fork[0]);
    spend_effort(build, low->word_count / 8);
    for (int i = 0; i < low->word_count; i++) {
        if (!into->words[i]) {
            into->words[i] = other.words[i];
        } else if (other.words[i] && other.words[i] != into->words[i]) {
            into->words[i] = emit3(build, OP_SELECT, is_other, or_unset(low, other.words[i]),
                                   or_unset(low, into->words[i]));
        }
    }
    const path *both = narrow_path(low, ways[0], emit2(build, OP_OR, since_fork[0], since_fork[1]));
    into->path = both ? both : ways[0];
}
