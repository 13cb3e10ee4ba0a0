/* Seeded programs with every kind of control flow, against a walk of their own trees. */
#include "shader/rig.h"

#include <stdio.h>
#include <stdlib.h>

enum { VARIABLES = 5, ARRAY_LENGTH = 11, FUNCTIONS = 3, MAX_NODES = 4096, PROGRAMS = 150 };

typedef enum {
    NUMBER,
    UNIFORM,
    VARIABLE,
    COUNTER,
    ELEMENT,
    SUM,
    PRODUCT,
    FLOAT_MAD,
    LOWER,
    CHOICE, /* expressions */
    ASSIGN,
    ASSIGN_ELEMENT,
    CALL,
    RETURN,
    DISCARD,
    BREAK,
    CONTINUE,
    IF,
    SWITCH,
    FOR,
    DO,
    SEQUENCE
} node_kind;

typedef struct node {
    node_kind kind;
    int number;
    const struct node *parts[4];
} node;

typedef struct {
    random_source random;
    bool may_discard;
    node nodes[MAX_NODES];
    int node_count;
    const node *functions[FUNCTIONS];
    int uniforms[2];
    FILE *text;
} program;

/* Where a statement stands. */
typedef struct {
    int function, depth, loops;
    bool may_break;
} place;

static node *add_node(program *made, node_kind kind, int number) {
    assert_true(made->node_count < MAX_NODES);
    made->nodes[made->node_count] = (node){.kind = kind, .number = number};
    return &made->nodes[made->node_count++];
}

static const node *make_expression(program *made, int depth, int loops) {
    static const int part_counts[] = {
        [ELEMENT] = 1, [SUM] = 2, [PRODUCT] = 2, [FLOAT_MAD] = 3, [LOWER] = 2, [CHOICE] = 3};
    node_kind kind = (node_kind)random_int(&made->random, NUMBER, depth ? CHOICE : COUNTER);
    kind = kind == COUNTER && !loops ? VARIABLE : kind;
    const int highest[CHOICE + 1] = {
        [NUMBER] = 5, [UNIFORM] = 1, [VARIABLE] = VARIABLES - 1, [COUNTER] = loops - 1};
    node *added = add_node(made, kind, random_int(&made->random, 0, highest[kind]));
    for (int i = 0; i < part_counts[kind]; i++) {
        added->parts[i] = make_expression(made, depth - 1, loops);
    }
    return added;
}

static const node *make_statement(program *made, place at) {
    node_kind kind = (node_kind)random_int(&made->random, at.depth > 2 ? IF : ASSIGN,
                                           at.depth ? SEQUENCE + 2 : CONTINUE);
    kind = kind > SEQUENCE ? SEQUENCE : kind;
    if ((kind == BREAK && !at.may_break) || (kind == CONTINUE && !at.loops) ||
        (kind == CALL && !at.function) || (kind == DISCARD && !made->may_discard) ||
        ((kind == FOR || kind == DO) && at.loops == 2)) {
        kind = ASSIGN;
    }
    const int highest = kind == CALL ? at.function - 1 : VARIABLES - 1;
    node *added = add_node(
        made, kind, kind == FOR || kind == DO ? at.loops : random_int(&made->random, 0, highest));
    added->parts[0] = make_expression(made, random_int(&made->random, 0, 2), at.loops);
    at.depth--;
    at.loops += kind == FOR || kind == DO;
    at.may_break |= kind == FOR || kind == DO || kind == SWITCH;
    for (int i = 1; i < 4 && kind >= IF; i++) {
        added->parts[i] = make_statement(made, at);
    }
    if (kind == ASSIGN_ELEMENT) {
        added->parts[1] = make_expression(made, 1, at.loops);
    }
    return added;
}

/* In a pattern, $0 to $3 are the parts and $n is the number. Leaving is always on a condition. */
static void print(const program *made, const node *tree) {
    static const char *const patterns[] = {
        [NUMBER] = "$n",
        [UNIFORM] = "u[$n]",
        [VARIABLE] = "v$n",
        [COUNTER] = "i$n",
        [ELEMENT] = "table[u[0] + $0]",
        [SUM] = "($0 + $1 & 15)",
        [PRODUCT] = "($0 * $1 % 13)",
        [FLOAT_MAD] = "(int(abs(float($0) * float($1) - float($2))) & 15)",
        [LOWER] = "min($0, $1)",
        [CHOICE] = "($0 > 2 ? $1 : $2)",
        [ASSIGN] = "v$n = $0;\n",
        [ASSIGN_ELEMENT] = "table[u[1] + $0] = $1;\n",
        [CALL] = "v0 = f$n($0);\n",
        [RETURN] = "if ($0 > 4) return v$n;\n",
        [DISCARD] = "if ($0 == 7) discard;\n",
        [BREAK] = "if ($0 > 2) break;\n",
        [CONTINUE] = "if ($0 > 2) continue;\n",
        [IF] = "if ($0 < 3) { $1 $2 } else { $3 }\n",
        [SWITCH] = "switch ($0 & 3) { case 0: $1 case 1: $2 break; default: $3 }\n",
        [FOR] = "for (int end$n = $0 & 3, i$n = 0; i$n < end$n; i$n++) { $1 $2 $3 }\n",
        [DO] = "{ int end$n = $0 & 3, i$n = 0; do { $1 $2 $3 } while (++i$n < end$n); }\n",
        [SEQUENCE] = "$1 $2 $3"};
    for (const char *at = patterns[tree->kind]; *at; at++) {
        if (*at != '$') {
            (void)fputc(*at, made->text);
        } else if (*++at == 'n') {
            (void)fprintf(made->text, "%d", tree->number);
        } else {
            print(made, tree->parts[*at - '0']);
        }
    }
}

/* v0 is each function's parameter. */
typedef struct {
    const program *code;
    int variables[VARIABLES], table[ARRAY_LENGTH], counters[2];
    int result;
} machine;

static int *element(machine *run, int index) {
    return &run->table[index < ARRAY_LENGTH ? index : ARRAY_LENGTH - 1];
}

static int evaluate(machine *run, const node *tree) {
    int x[3] = {0};
    for (int i = 0; i < 3 && tree->parts[i]; i++) {
        x[i] = evaluate(run, tree->parts[i]);
    }
    switch (tree->kind) {
    case UNIFORM:
        return run->code->uniforms[tree->number];
    case VARIABLE:
        return run->variables[tree->number];
    case COUNTER:
        return run->counters[tree->number];
    case ELEMENT:
        return *element(run, run->code->uniforms[0] + x[0]);
    case SUM:
        return (x[0] + x[1]) & 15;
    case PRODUCT:
        return x[0] * x[1] % 13;
    case FLOAT_MAD:
        return abs(x[0] * x[1] - x[2]) & 15;
    case LOWER:
        return x[0] < x[1] ? x[0] : x[1];
    case CHOICE:
        return x[0] > 2 ? x[1] : x[2];
    default:
        return tree->number;
    }
}

/* These give the statement by which control left, or SEQUENCE. */
static node_kind execute(machine *run, const node *tree);

static node_kind execute_parts(machine *run, const node *tree, int first, int last) {
    node_kind left = SEQUENCE;
    for (int i = first; i <= last && left == SEQUENCE; i++) {
        left = execute(run, tree->parts[i]);
    }
    return left;
}

static node_kind call(machine *run, int function, int argument) {
    const machine outer = *run;
    run->variables[0] = argument;
    const node_kind left = execute(run, run->code->functions[function]);
    run->variables[0] = left == RETURN ? run->result : run->variables[0];
    memcpy(run->counters, outer.counters, sizeof run->counters);
    return left == DISCARD ? DISCARD : SEQUENCE;
}

static node_kind execute_loop(machine *run, const node *tree, int end) {
    for (int i = 0; i < end || (i == 0 && tree->kind == DO); i++) {
        run->counters[tree->number] = i;
        const node_kind left = execute_parts(run, tree, 1, 3);
        if (left != SEQUENCE && left != CONTINUE) {
            return left == BREAK ? SEQUENCE : left;
        }
    }
    return SEQUENCE;
}

static node_kind execute(machine *run, const node *tree) {
    const int x = evaluate(run, tree->parts[0]);
    switch (tree->kind) {
    case ASSIGN:
        run->variables[tree->number] = x;
        return SEQUENCE;
    case ASSIGN_ELEMENT:
        *element(run, run->code->uniforms[1] + x) = evaluate(run, tree->parts[1]);
        return SEQUENCE;
    case CALL:
        return call(run, tree->number, x);
    case RETURN:
        run->result = run->variables[tree->number];
        return x > 4 ? RETURN : SEQUENCE;
    case DISCARD:
        return x == 7 ? DISCARD : SEQUENCE;
    case BREAK:
    case CONTINUE:
        return x > 2 ? tree->kind : SEQUENCE;
    case IF:
        return x < 3 ? execute_parts(run, tree, 1, 2) : execute_parts(run, tree, 3, 3);
    case SWITCH: {
        const node_kind left =
            (x & 2) ? execute_parts(run, tree, 3, 3) : execute_parts(run, tree, 1 + (x & 1), 2);
        return left == BREAK ? SEQUENCE : left;
    }
    case SEQUENCE:
        return execute_parts(run, tree, 1, 3);
    default:
        return execute_loop(run, tree, x & 3);
    }
}

/* A digest of all that the program leaves, or -1 if it discards. */
static int digest_at(const program *code, int lane) {
    machine run = {.code = code, .variables = {0, lane % 16, lane / 16, code->uniforms[0], 1}};
    if (call(&run, FUNCTIONS - 1, lane % 7) == DISCARD) {
        return -1;
    }
    int digest = 0;
    for (int i = 0; i < VARIABLES; i++) {
        digest = digest * 17 + run.variables[i];
    }
    for (int i = 0; i < ARRAY_LENGTH; i++) {
        digest = (digest * 17 + run.table[i]) & 0xfffff;
    }
    return digest;
}

static char *write_program(program *made) {
    char *text = NULL;
    size_t size = 0;
    made->text = open_memstream(&text, &size);
    (void)fputs(
        "uniform int u[2]; int v1, v2, v3, v4 = 1; int table[11] = int[](0,0,0,0,0,0,0,0,0,0,0);\n",
        made->text);
    for (int i = 0; i < FUNCTIONS; i++) {
        made->functions[i] =
            make_statement(made, (place){.function = i, .depth = 2 + (i == FUNCTIONS - 1)});
        (void)fprintf(made->text, "int f%d(int v0) {\n", i);
        print(made, made->functions[i]);
        (void)fputs("return v0; }\n", made->text);
    }
    (void)fputs(
        "void main() { v1 = int(gl_FragCoord.x); v2 = int(gl_FragCoord.y); v3 = u[0];\n"
        "int d = f2((v2 * 16 + v1) % 7); d = (((d * 17 + v1) * 17 + v2) * 17 + v3) * 17 + v4;\n"
        "for (int i = 0; i < 11; i++) d = d * 17 + table[i] & 0xfffff;\n"
        "color = vec4(d, dFdx(float(d)), dFdy(float(d)), 0); }\n",
        made->text);
    assert_int_equal(fclose(made->text), 0);
    return text;
}

static void compare(const rig *test, const program *code, const char *text) {
    int digests[REGISTER_LANES];
    for (int lane = 0; lane < REGISTER_LANES; lane++) {
        digests[lane] = digest_at(code, lane);
    }
    for (int lane = 0; lane < test->lane_count; lane++) {
        const int expected[] = {digests[lane], digests[lane | 1] - digests[lane & ~1],
                                digests[lane | 16] - digests[lane & ~16]};
        bool is_right = test->outputs[FRAGMENT_DISCARDED][lane] == (digests[lane] < 0);
        for (int i = 0; i < (code->may_discard ? 1 : 3) && digests[lane] >= 0; i++) {
            is_right &= rig_color(test, i, lane) == (float)expected[i];
        }
        if (!is_right) {
            (void)printf("%s", text);
            fail_msg("lane %d has %g, %g, %g, not %d, %d, %d", lane, rig_color(test, 0, lane),
                     rig_color(test, 1, lane), rig_color(test, 2, lane), expected[0], expected[1],
                     expected[2]);
        }
    }
}

static void test_random_programs(void **state) {
    (void)state;
    program *made = malloc(sizeof *made);
    assert_non_null(made);
    for (int seed = 0; seed < PROGRAMS; seed++) {
        *made = (program){.random = {(uint64_t)seed}, .may_discard = seed % 2};
        char *text = write_program(made);
        rig *test = rig_of_fragment("%s", text);
        for (int round = 0; round < 2; round++) {
            for (int i = 0; i < 2; i++) {
                made->uniforms[i] = random_int(&made->random, 0, 5);
                rig_set_uniform(test, "u", i, (uint32_t)made->uniforms[i]);
            }
            /* With few lanes, more branches are skipped. */
            test->lane_count = round ? random_int(&made->random, 1, 20) : REGISTER_LANES;
            assert_true(rig_run(test));
            compare(test, made, text);
        }
        rig_free(test);
        free(text);
    }
    free(made);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_random_programs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
