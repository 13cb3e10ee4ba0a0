/* GLSL turns an integer into a float wherever one is needed. Godot does so only for a literal given
 * to a function. This finds the places where the two meet, and leaves all other checks of types,
 * and whatever it cannot be sure of, to the GLSL compiler. */
#include "godot/translation.h"

/* A name that is declared both ways in one function is unknown. */
enum { FLOATS = 1, INTEGERS = 2, UNKNOWN = FLOATS | INTEGERS };

typedef struct {
    unsigned kind;
    bool is_literal;
    bool is_negation;
} value;

typedef struct {
    translation *work;
    const declaration *item;
    token *at;
    bool ok;
} reader;

static unsigned kind_of_type(const token *type) {
    const char letter = type->word->text[0];
    if (token_has(type, IS_STRUCT) || letter == 'b') {
        return UNKNOWN;
    }
    return letter == 'i' || letter == 'u' ? INTEGERS : FLOATS;
}

static unsigned kind_of_name(const token *name) {
    const symbol *word = name->word;
    if (token_has(name, IS_TYPE)) {
        return kind_of_type(name);
    }
    unsigned kinds = word->global_kinds | word->local_kinds;
    if (word->readable && !token_has(name, GIVES_ANY)) {
        kinds |= token_has(name, GIVES_INTEGERS) ? INTEGERS : FLOATS;
    }
    return kinds ? kinds : UNKNOWN;
}

static unsigned agree(reader *in, const token *sign, unsigned left, unsigned right) {
    if (in->ok && (left & right) == 0) {
        in->ok =
            REFUSE(in->work, sign,
                   "Invalid arguments to '%s': a float and an integer. Godot converts neither; "
                   "write 1.0 for 1, or use float() or int().",
                   sign->word->text);
    }
    return left & right ? left & right : UNKNOWN;
}

static value read_expression(reader *in, const token *sign, unsigned kind);

/* From an opening bracket to after its end. The result is the first thing inside. */
static value read_brackets(reader *in, const token *takes_floats) {
    value first = {.kind = UNKNOWN};
    int count = 0;
    bool has_integers = false;
    for (in->at++; !is_among(in->at->word->text, ") ] } "); count++) {
        const value next = read_expression(in, in->at, UNKNOWN);
        first = count == 0 ? next : first;
        has_integers |= next.kind == INTEGERS && !next.is_literal;
        in->at += token_is(in->at, ",");
    }
    in->at++;
    if (takes_floats && has_integers && (count > 1 || !token_has(takes_floats, IS_TYPE))) {
        agree(in, takes_floats, FLOATS, INTEGERS);
    }
    return first;
}

static unsigned read_call(reader *in, const token *name) {
    const bool is_built_in = token_has(name, IS_BUILT_IN_FUNCTION);
    const bool takes_floats = is_built_in
                                  ? !token_has(name, GIVES_ANY | GIVES_INTEGERS | GIVES_ITS_OWN)
                                  : token_has(name, IS_TYPE) && kind_of_type(name) == FLOATS;
    const value first = read_brackets(in, takes_floats ? name : NULL);
    if (!is_built_in) {
        return kind_of_name(name);
    }
    if (token_has(name, GIVES_ITS_OWN | GIVES_ANY)) {
        return token_has(name, GIVES_ANY) || first.is_literal ? UNKNOWN : first.kind;
    }
    return takes_floats ? FLOATS : INTEGERS;
}

static value read_primary(reader *in) {
    const token *first = in->at;
    if (is_among(first->word->text, "( [ { ")) {
        const value inside = read_brackets(in, NULL);
        return token_is(first, "(") ? inside : (value){.kind = UNKNOWN};
    }
    if (first->kind != TOKEN_NAME && first->kind != TOKEN_NUMBER) {
        return (value){.kind = UNKNOWN};
    }
    in->at++;
    if (first->kind == TOKEN_NUMBER) {
        return (value){.kind = is_float_number(first) ? FLOATS : INTEGERS, .is_literal = true};
    }
    const bool is_call = token_is(in->at, "(") && !token_has(first, IS_KEYWORD);
    return (value){.kind = is_call ? read_call(in, first) : kind_of_name(first)};
}

/* Godot 4.4 turns -(-x) into -x. */
static void apply_sign(const reader *in, token *sign, value *operand) {
    if (token_is(sign, "-") && operand->is_negation && !operand->is_literal) {
        sign->respelled = "";
        warn_user(in->work->warnings,
                  "%s:%d: Godot 4.4 takes two minus signs in a row for one, and so does tidemark",
                  sign->file->name, sign->line);
    }
    operand->is_negation = token_is(sign, "-");
}

static value read_operand(reader *in) {
    const token *first = in->at;
    while (is_among(in->at->word->text, "+ - ! ~ ++ -- ")) {
        in->at++;
    }
    token *sign = in->at;
    value result = read_primary(in);
    while (sign != first) {
        apply_sign(in, --sign, &result);
    }
    for (;;) {
        if (token_is(in->at, ".") && in->at[1].kind == TOKEN_NAME) {
            in->at += 2;
            result.kind = token_is(in->at, "(") ? INTEGERS : result.kind; /* length() */
        } else if (token_is(in->at, "[")) {
            read_brackets(in, NULL);
        } else if (!token_take(&in->at, "++") && !token_take(&in->at, "--")) {
            return result;
        }
    }
}

/* Operands joined by arithmetic, and by at most one comparison. */
static value read_run(reader *in) {
    value result = read_operand(in);
    bool is_compared = false;
    for (;;) {
        const token *sign = in->at;
        const bool compares = is_among(sign->word->text, "< <= > >= == != ");
        if (!compares && !is_among(sign->word->text, "+ - * / % & | ^ << >> ")) {
            return is_compared ? (value){.kind = UNKNOWN} : result;
        }
        in->at++;
        const unsigned left = compares && is_compared ? UNKNOWN : result.kind;
        result = (value){.kind = agree(in, sign, left, read_operand(in).kind)};
        is_compared |= compares;
    }
}

/* Whatever is assigned or chosen must agree, and with `kind`. It takes at least one token. */
static value read_expression(reader *in, const token *sign, unsigned kind) {
    const token *first = in->at;
    if (token_has(first, IS_KEYWORD) && !is_among(first->word->text, "true false ")) {
        in->at++;
        const bool returns = token_is(first, "return") && in->item->type &&
                             !token_has(in->at, IS_KEYWORD) && in->at->kind != TOKEN_END &&
                             !is_among(in->at->word->text, ") ] } ");
        return returns ? read_expression(in, first, kind_of_type(in->item->type))
                       : (value){.kind = UNKNOWN};
    }
    value result = read_run(in);
    result.kind = agree(in, sign, kind, result.kind);
    for (int choices = 0; is_assignment(in->at) || is_among(in->at->word->text, "? && || ") ||
                          (token_is(in->at, ":") && choices-- > 0);) {
        sign = in->at++;
        choices += token_is(sign, "?");
        result = (value){.kind = agree(in, sign, result.kind, read_run(in).kind)};
    }
    in->at += in->at == first;
    return result;
}

/* In "float a, b", `listed` is the type while the list lasts. */
static void note_declarations(const declaration *item) {
    const token *listed = NULL;
    int depth = 0;
    for (const token *at = item->text.first; at < item->text.end; at++) {
        const token *type = at->kind == TOKEN_NAME ? declaring_type(at) : NULL;
        depth += is_among(at->word->text, "( [ { ") - is_among(at->word->text, ") ] } ");
        if (type) {
            listed = type;
            depth = 0;
        } else if (depth < 0 || token_is(at, ";")) {
            listed = NULL;
        }
        if (type || (listed && depth == 0 && token_is(at - 1, ","))) {
            const bool is_local = item->kind == DECLARES_FUNCTION && at != item->name;
            *(is_local ? &at->word->local_kinds : &at->word->global_kinds) |= kind_of_type(listed);
        }
    }
}

bool numbers_agree(translation *work, const declaration *item) {
    reader in = {.work = work, .item = item, .at = item->text.first, .ok = true};
    note_declarations(item);
    while (item->kind >= DECLARES_FUNCTION && in.at < item->text.end) {
        read_expression(&in, in.at, UNKNOWN);
    }
    for (const token *at = item->text.first; at < item->text.end; at++) {
        at->word->local_kinds = 0;
    }
    return in.ok;
}
