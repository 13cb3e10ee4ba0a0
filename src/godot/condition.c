/* The conditions of #if and #elif. Godot reads them as script, so they may hold fractions, true and
 * false, and a name that is no macro is an error. */
#include "godot/translation.h"

#include <math.h>

typedef struct {
    double number;
    bool is_float;
} value;

typedef struct {
    translation *work;
    token *at;
    int depth;
} reader;

static int binding_of(const token *sign) {
    static const char *const levels[] = {
        "|| or ", "&& and ", "== != < <= > >= ", "| ", "^ ", "& ", "<< >> ", "+ - ", "* / % "};
    for (int i = 0; i < (int)(sizeof levels / sizeof *levels); i++) {
        if (is_among(sign->word->text, levels[i])) {
            return i + 1;
        }
    }
    return 0;
}

static int64_t whole(double number) {
    return fabs(number) < 0x1p53 ? (int64_t)number : 0;
}

static double on_bits(char sign, int64_t a, int64_t b) {
    switch (sign) {
    case '|':
        return (double)(a | b);
    case '^':
        return (double)(a ^ b);
    case '&':
        return (double)(a & b);
    default:
        return floor(ldexp((double)a, (int)(b & 63) * (sign == '<' ? 1 : -1)));
    }
}

static value combine(const token *sign, value left, value right) {
    const char *text = sign->word->text;
    const double a = left.number;
    const double b = right.number;
    const bool is_float = left.is_float || right.is_float;
    if (is_among(text, "|| or && and ")) {
        return (value){is_among(text, "|| or ") ? a != 0 || b != 0 : a != 0 && b != 0, false};
    }
    if (is_among(text, "== != < <= > >= ")) {
        const char *unequal = a < b ? "!= < <= " : "!= > >= ";
        return (value){is_among(text, a == b ? "== <= >= " : unequal), false};
    }
    switch (text[0]) {
    case '+':
        return (value){a + b, is_float};
    case '-':
        return (value){a - b, is_float};
    case '*':
        return (value){a * b, is_float};
    case '/':
        return (value){is_float ? a / b : trunc(a / b), is_float};
    case '%':
        return (value){fmod(a, b), is_float};
    default:
        return (value){on_bits(text[0], whole(a), whole(b)), false};
    }
}

static bool read_expression(reader *in, int weakest, value *result);

static bool read_operand(reader *in, value *result) {
    const token *first = in->at++;
    *result = (value){token_is(first, "true"), false};
    if (first->kind == TOKEN_NUMBER) {
        result->is_float = is_float_number(first);
        return token_number(in->work, first, &result->number);
    }
    if (token_is(first, "(")) {
        return read_expression(in, 1, result) && token_expect(in->work, &in->at, ")");
    }
    if (is_among(first->word->text, "! not ")) {
        const bool ok = read_expression(in, 3, result);
        *result = (value){result->number == 0, false};
        return ok;
    }
    if (is_among(first->word->text, "+ - ~ ")) {
        const bool ok = read_expression(in, 10, result);
        result->number = (token_is(first, "+") ? 1 : -1) * result->number - token_is(first, "~");
        return ok;
    }
    if (first->kind != TOKEN_NAME) {
        return REFUSE(in->work, first, "Missing condition, or part of one.");
    }
    return is_among(first->word->text, "true false ") ||
           REFUSE(in->work, first, "Condition evaluation error: '%s' is not defined.",
                  first->word->text);
}

static bool read_expression(reader *in, int weakest, value *result) {
    *result = (value){0};
    bool ok = (++in->depth <= MAX_GODOT_NESTING ||
               REFUSE(in->work, in->at, "The condition is nested too deeply.")) &&
              read_operand(in, result);
    while (ok && binding_of(in->at) >= weakest) {
        const token *sign = in->at++;
        value right;
        ok = read_expression(in, binding_of(sign) + 1, &right);
        *result = combine(sign, *result, right);
    }
    in->depth--;
    return ok;
}

/* Copies the line, with true or false for each use of `defined`. */
static bool settle_defined(translation *work, token_span line, token_list *settled) {
    for (token *at = line.first; at < line.end;) {
        token item = *at++;
        if (token_is(&item, "defined")) {
            const bool has_brackets = at < line.end && token_take(&at, "(");
            if (at >= line.end || at->kind != TOKEN_NAME) {
                return REFUSE(work, &item, "Invalid macro name.");
            }
            const char *answer = at++->word->macro ? "true" : "false";
            item.word = symbol_for(work, answer, strlen(answer));
            if (!item.word || (has_brackets && !token_expect(work, &at, ")"))) {
                return false;
            }
        }
        if (!token_append(work, settled, &item)) {
            return false;
        }
    }
    return true;
}

bool condition_holds(translation *work, const token *directive, token_span line, bool *holds) {
    token_list settled = {0};
    token_list expanded = {0};
    const token end = {
        .word = symbol_for(work, "", 0), .file = directive->file, .line = directive->line};
    if (!end.word || !settle_defined(work, line, &settled) || !token_append(work, &settled, &end) ||
        !macros_expand(work, (token_span){settled.at, settled.at + settled.count}, &expanded)) {
        return false;
    }
    reader in = {.work = work, .at = expanded.at};
    value result;
    if (!read_expression(&in, 1, &result)) {
        return false;
    }
    *holds = result.number != 0;
    return in.at->kind == TOKEN_END ||
           REFUSE(work, in.at, "Unexpected token: '%s'.", in.at->word->text);
}
