/* Constants, and the instructions that build, take apart and multiply vectors and matrices. */
#include "shader/lowering/componentwise.h"

value_id dot_product(builder *build, const value_id *a, int a_stride, const value_id *b,
                     int b_stride, int count) {
    value_id sum = OP2(MULTIPLY, *a, *b);
    for (int i = 1; i < count; i++) {
        a += a_stride;
        b += b_stride;
        sum = build->flags & IS_PRECISE ? OP2(ADD, sum, OP2(MULTIPLY, *a, *b))
                                        : OP3(MAD, *a, *b, sum);
    }
    return sum;
}

/* The first operand has `inner` columns, and the second as many rows. */
static void lower_product(lowering *low, const instruction *from, int inner) {
    const value left = value_operand(low, from, 0);
    const value right = value_operand(low, from, 1);
    if (inner < 1 || inner > 4 || left.type->words % inner || right.type->words % inner) {
        MALFORMED(low, "a product's operands do not fit");
    }
    const int rows = left.type->words / inner;
    const int columns = right.type->words / inner;
    value_id *results = define_result(low, from, rows * columns);
    for (int i = 0; i < rows * columns; i++) {
        results[i] = dot_product(&low->build, &left.words[i % rows], rows,
                                 &right.words[(size_t)(i / rows) * (size_t)inner], 1, inner);
    }
}

static void lower_transpose(lowering *low, const instruction *from) {
    const value matrix = value_operand(low, from, 0);
    const int columns = max_int(1, matrix.type->length);
    const int rows = matrix.type->words / columns;
    value_id *results = define_result(low, from, rows * columns);
    for (int i = 0; i < rows * columns; i++) {
        results[i] = matrix.words[i % columns * rows + i / columns];
    }
}

static void lower_construct(lowering *low, const instruction *from) {
    int count = 0;
    for (int i = 0; i < from->count && count <= MAX_TYPE_WORDS; i++) {
        count += value_operand(low, from, i).type->words;
    }
    value_id *next = define_result(low, from, count);
    for (int i = 0; i < from->count; i++) {
        const value part = value_operand(low, from, i);
        memcpy(next, part.words, (size_t)part.type->words * sizeof *next);
        next += part.type->words;
    }
}

static const data_type *follow_literals(lowering *low, const instruction *from, int first,
                                        const data_type *type, int *offset) {
    for (int i = first; i < from->count; i++) {
        type = part_of(low, type, from->in[i], offset);
    }
    return type;
}

static void lower_extract(lowering *low, const instruction *from) {
    const value whole = value_operand(low, from, 0);
    int offset = 0;
    const data_type *type = follow_literals(low, from, 1, whole.type, &offset);
    low->result = (value){type, whole.words + offset};
}

static void lower_insert(lowering *low, const instruction *from) {
    const value whole = value_operand(low, from, 1);
    int offset = 0;
    const int count = follow_literals(low, from, 2, whole.type, &offset)->words;
    value_id *results = define_result(low, from, whole.type->words);
    memcpy(results, whole.words, (size_t)whole.type->words * sizeof *results);
    memcpy(results + offset, words_operand(low, from, 0, count), (size_t)count * sizeof *results);
}

static void lower_shuffle(lowering *low, const instruction *from) {
    const value first = value_operand(low, from, 0);
    const value second = value_operand(low, from, 1);
    value_id *results = define_result(low, from, from->count - 2);
    for (int i = 2; i < from->count; i++) {
        const uint32_t in_second = from->in[i] - (uint32_t)first.type->words;
        if (from->in[i] < (uint32_t)first.type->words) {
            results[i - 2] = first.words[from->in[i]];
        } else {
            results[i - 2] = in_second < (uint32_t)second.type->words ? second.words[in_second]
                                                                      : or_unset(low, NO_VALUE);
        }
    }
}

static void lower_dynamic_component(lowering *low, const instruction *from) {
    builder *build = &low->build;
    const value vector = value_operand(low, from, 0);
    const int count = vector.type->words;
    const value_id second = words_operand(low, from, 1, 1)[0];
    if (from->op == SpvOpVectorExtractDynamic) {
        *define_result(low, from, 1) = pick(low, second, vector.words, count, 1);
        return;
    }
    const value_id index =
        OP2(INT_MIN, OP2(INT_MAX, words_operand(low, from, 2, 1)[0], INT(0)), INT(count - 1));
    value_id *results = define_result(low, from, count);
    for (int i = 0; i < count; i++) {
        results[i] = OP3(SELECT, OP2(INT_EQUAL, index, INT(i)), second, vector.words[i]);
    }
}

static void lower_any_or_all(lowering *low, const instruction *from) {
    const value vector = value_operand(low, from, 0);
    value_id result = vector.words[0];
    for (int i = 1; i < vector.type->words; i++) {
        result = emit2(&low->build, from->op == SpvOpAny ? OP_OR : OP_AND, result, vector.words[i]);
    }
    *define_result(low, from, 1) = result;
}

static void fill_result(lowering *low, const instruction *from, value_id word) {
    value_id *results = define_result(low, from, -1);
    for (int i = 0; i < low->result.type->words; i++) {
        results[i] = word;
    }
}

/* A specialisation constant has its default. */
static bool lower_constant(lowering *low, const instruction *from) {
    builder *build = &low->build;
    switch (from->op) {
    case SpvOpConstant:
    case SpvOpSpecConstant:
        fill_result(low, from, emit_word(build, operand(low, from, 0)));
        return true;
    case SpvOpConstantTrue:
    case SpvOpSpecConstantTrue:
        fill_result(low, from, emit_word(build, TRUE_WORD));
        return true;
    case SpvOpConstantFalse:
    case SpvOpSpecConstantFalse:
    case SpvOpConstantNull:
    case SpvOpIsHelperInvocationEXT:
        fill_result(low, from, INT(0));
        return true;
    case SpvOpUndef:
        fill_result(low, from, or_unset(low, NO_VALUE));
        return true;
    default:
        return false;
    }
}

bool lower_composite(lowering *low, const instruction *from) {
    switch (from->op) {
    case SpvOpConstantComposite:
    case SpvOpSpecConstantComposite:
    case SpvOpCompositeConstruct:
        lower_construct(low, from);
        return true;
    case SpvOpCompositeExtract:
        lower_extract(low, from);
        return true;
    case SpvOpCompositeInsert:
        lower_insert(low, from);
        return true;
    case SpvOpVectorShuffle:
        lower_shuffle(low, from);
        return true;
    case SpvOpVectorExtractDynamic:
    case SpvOpVectorInsertDynamic:
        lower_dynamic_component(low, from);
        return true;
    case SpvOpAny:
    case SpvOpAll:
        lower_any_or_all(low, from);
        return true;
    case SpvOpTranspose:
        lower_transpose(low, from);
        return true;
    case SpvOpOuterProduct:
        lower_product(low, from, 1);
        return true;
    case SpvOpDot:
    case SpvOpVectorTimesMatrix:
    case SpvOpMatrixTimesVector:
    case SpvOpMatrixTimesMatrix:
        lower_product(low, from, value_operand(low, from, 0).type->length);
        return true;
    default:
        return lower_constant(low, from);
    }
}
