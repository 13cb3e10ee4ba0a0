/* GLSL's built-in functions: SPIR-V's set "GLSL.std.450". */
#include "shader/lowering/componentwise.h"

#include <spirv/unified1/GLSL.std.450.h>

enum { FIRST_ARGUMENT = 2 }; /* after the set and the function's number */

static value_id natural_exp(builder *build, value_id x) {
    return OP1(EXP2, OP2(MULTIPLY, x, FLOAT(1.44269502f)));
}
static value_id natural_log(builder *build, value_id x) {
    return OP2(MULTIPLY, OP1(LOG2, x), FLOAT(0.693147182f));
}
static value_id other_leg(builder *build, value_id x) {
    return OP1(SQRT, OP2(MULTIPLY, OP2(SUBTRACT, FLOAT(1), x), OP2(ADD, FLOAT(1), x)));
}
static value_id halved(builder *build, value_id x) {
    return OP2(MULTIPLY, x, FLOAT(0.5f));
}

DEFINE(to_radians, OP2(MULTIPLY, x[0], FLOAT((float)(PI / 180))))
DEFINE(to_degrees, OP2(MULTIPLY, x[0], FLOAT((float)(180 / PI))))
DEFINE(tangent, OP2(DIVIDE, OP1(SIN, x[0]), OP1(COS, x[0])))
DEFINE(arc_sine, OP2(ATAN, x[0], other_leg(build, x[0])))
DEFINE(arc_cosine, OP2(ATAN, other_leg(build, x[0]), x[0]))
DEFINE(arc_tangent, OP2(ATAN, x[0], FLOAT(1)))
DEFINE(exponential, natural_exp(build, x[0]))
DEFINE(logarithm, natural_log(build, x[0]))
DEFINE(decay, natural_exp(build, OP1(NEGATE, x[0])))
DEFINE(hyperbolic_sine, halved(build, OP2(SUBTRACT, exponential(build, x), decay(build, x))))
DEFINE(hyperbolic_cosine, halved(build, OP2(ADD, exponential(build, x), decay(build, x))))
DEFINE(area_sine,
       OP2(MULTIPLY, OP1(SIGN, x[0]),
           natural_log(build, OP2(ADD, OP1(ABS, x[0]), OP1(SQRT, OP3(MAD, x[0], x[0], FLOAT(1)))))))
DEFINE(area_cosine, natural_log(build, OP2(ADD, x[0], OP1(SQRT, OP3(MAD, x[0], x[0], FLOAT(-1))))))
DEFINE(area_tangent, halved(build, natural_log(build, OP2(DIVIDE, OP2(ADD, FLOAT(1), x[0]),
                                                          OP2(SUBTRACT, FLOAT(1), x[0])))))

static value_id hyperbolic_tangent(builder *build, const value_id *x) {
    const value_id held = OP3(CLAMP, x[0], FLOAT(-10), FLOAT(10));
    const value_id growth = natural_exp(build, OP2(ADD, held, held));
    return OP2(DIVIDE, OP2(SUBTRACT, growth, FLOAT(1)), OP2(ADD, growth, FLOAT(1)));
}

DEFINE(int_size, OP2(INT_MAX, x[0], OP2(INT_SUBTRACT, INT(0), x[0])))
DEFINE(int_sign, OP2(INT_MIN, OP2(INT_MAX, x[0], INT(-1)), INT(1)))
DEFINE(int_clamp, OP2(INT_MIN, OP2(INT_MAX, x[0], x[1]), x[2]))
DEFINE(uint_min, OP3(SELECT, OP2(UINT_LESS, x[0], x[1]), x[0], x[1]))
DEFINE(uint_max, OP3(SELECT, OP2(UINT_LESS, x[0], x[1]), x[1], x[0]))
DEFINE(uint_clamp, uint_min(build, (value_id[]){uint_max(build, x), x[2]}))

static value_id uint_highest_bit(builder *build, const value_id *x) {
    value_id smeared = x[0];
    for (int shift = 1; shift < 32; shift *= 2) {
        smeared = OP2(OR, smeared, OP2(SHIFT_RIGHT, smeared, INT(shift)));
    }
    return OP2(INT_SUBTRACT, count_ones(build, &smeared), INT(1));
}

DEFINE(int_highest_bit,
       uint_highest_bit(build, (value_id[]){OP2(XOR, x[0], OP2(INT_LESS, x[0], INT(0)))}))
DEFINE(lowest_bit,
       uint_highest_bit(build, (value_id[]){OP2(AND, x[0], OP2(INT_SUBTRACT, INT(0), x[0]))}))

/* By two factors, since one cannot reach from the smallest float to the largest. */
static value_id scale_by_exponent(builder *build, const value_id *x) {
    const value_id exponent = int_clamp(build, (value_id[]){x[1], INT(-252), INT(254)});
    const value_id half = OP2(SHIFT_SIGNED, exponent, INT(1));
    const value_id parts[2] = {half, OP2(INT_SUBTRACT, exponent, half)};
    value_id result = x[0];
    for (int i = 0; i < 2; i++) {
        result = OP2(MULTIPLY, result, OP2(SHIFT_LEFT, OP2(INT_ADD, parts[i], INT(127)), INT(23)));
    }
    return result;
}

static const componentwise functions[GLSLstd450Count] = {
    [GLSLstd450Round] = {1, OP_ROUND, NULL},
    [GLSLstd450RoundEven] = {1, OP_ROUND, NULL},
    [GLSLstd450Trunc] = {1, OP_TRUNCATE, NULL},
    [GLSLstd450FAbs] = {1, OP_ABS, NULL},
    [GLSLstd450SAbs] = {1, .function = int_size},
    [GLSLstd450FSign] = {1, OP_SIGN, NULL},
    [GLSLstd450SSign] = {1, .function = int_sign},
    [GLSLstd450Floor] = {1, OP_FLOOR, NULL},
    [GLSLstd450Ceil] = {1, OP_CEIL, NULL},
    [GLSLstd450Fract] = {1, OP_FRACT, NULL},
    [GLSLstd450Radians] = {1, .function = to_radians},
    [GLSLstd450Degrees] = {1, .function = to_degrees},
    [GLSLstd450Sin] = {1, OP_SIN, NULL},
    [GLSLstd450Cos] = {1, OP_COS, NULL},
    [GLSLstd450Tan] = {1, .function = tangent},
    [GLSLstd450Asin] = {1, .function = arc_sine},
    [GLSLstd450Acos] = {1, .function = arc_cosine},
    [GLSLstd450Atan] = {1, .function = arc_tangent},
    [GLSLstd450Sinh] = {1, .function = hyperbolic_sine},
    [GLSLstd450Cosh] = {1, .function = hyperbolic_cosine},
    [GLSLstd450Tanh] = {1, .function = hyperbolic_tangent},
    [GLSLstd450Asinh] = {1, .function = area_sine},
    [GLSLstd450Acosh] = {1, .function = area_cosine},
    [GLSLstd450Atanh] = {1, .function = area_tangent},
    [GLSLstd450Atan2] = {2, OP_ATAN, NULL},
    [GLSLstd450Pow] = {2, OP_POW, NULL},
    [GLSLstd450Exp] = {1, .function = exponential},
    [GLSLstd450Log] = {1, .function = logarithm},
    [GLSLstd450Exp2] = {1, OP_EXP2, NULL},
    [GLSLstd450Log2] = {1, OP_LOG2, NULL},
    [GLSLstd450Sqrt] = {1, OP_SQRT, NULL},
    [GLSLstd450InverseSqrt] = {1, OP_INVERSE_SQRT, NULL},
    [GLSLstd450FMin] = {2, OP_MIN, NULL},
    [GLSLstd450NMin] = {2, OP_MIN, NULL},
    [GLSLstd450UMin] = {2, .function = uint_min},
    [GLSLstd450SMin] = {2, OP_INT_MIN, NULL},
    [GLSLstd450FMax] = {2, OP_MAX, NULL},
    [GLSLstd450NMax] = {2, OP_MAX, NULL},
    [GLSLstd450UMax] = {2, .function = uint_max},
    [GLSLstd450SMax] = {2, OP_INT_MAX, NULL},
    [GLSLstd450FClamp] = {3, OP_CLAMP, NULL},
    [GLSLstd450NClamp] = {3, OP_CLAMP, NULL},
    [GLSLstd450UClamp] = {3, .function = uint_clamp},
    [GLSLstd450SClamp] = {3, .function = int_clamp},
    [GLSLstd450FMix] = {3, OP_MIX, NULL},
    [GLSLstd450Step] = {2, OP_STEP, NULL},
    [GLSLstd450SmoothStep] = {3, OP_SMOOTHSTEP, NULL},
    [GLSLstd450Fma] = {3, OP_MAD, NULL},
    [GLSLstd450Ldexp] = {2, .function = scale_by_exponent},
    [GLSLstd450FindILsb] = {1, .function = lowest_bit},
    [GLSLstd450FindSMsb] = {1, .function = int_highest_bit},
    [GLSLstd450FindUMsb] = {1, .function = uint_highest_bit}};

typedef struct {
    lowering *low;
    const instruction *from;
    builder *build;
    const value_id *x; /* the first argument */
    int count;         /* of its words: at most 16 */
} call;

static const value_id *argument(const call *in, int index, int count) {
    return words_operand(in->low, in->from, FIRST_ARGUMENT + index, count);
}

static value_id *results_of(const call *in, int count) {
    return define_result(in->low, in->from, count);
}

static value_id dot_of(const call *in, const value_id *a, const value_id *b) {
    return dot_product(in->build, a, 1, b, 1, in->count);
}

static value_id length_of(const call *in, const value_id *x) {
    return in->count == 1 ? emit1(in->build, OP_ABS, x[0])
                          : emit1(in->build, OP_SQRT, dot_of(in, x, x));
}

static void lower_length(const call *in) {
    *results_of(in, 1) = length_of(in, in->x);
}

static void lower_distance(const call *in) {
    value_id apart[16] = {0};
    for (int i = 0; i < in->count; i++) {
        apart[i] = emit2(in->build, OP_SUBTRACT, in->x[i], argument(in, 1, in->count)[i]);
    }
    *results_of(in, 1) = length_of(in, apart);
}

/* A scalar's is its sign. At zero that is undefined, which the root lets the trials know. */
static value_id normalized_scalar(builder *build, value_id x) {
    const value_id at_zero = OP2(DIVIDE, FLOAT(1), OP1(INVERSE_SQRT, OP1(ABS, x)));
    return OP3(SELECT, OP2(EQUAL, x, FLOAT(0)), at_zero, OP1(SIGN, x));
}

static void lower_normalize(const call *in) {
    builder *build = in->build;
    const value_id scale = OP1(INVERSE_SQRT, dot_of(in, in->x, in->x));
    value_id *results = results_of(in, in->count);
    for (int i = 0; i < in->count; i++) {
        results[i] =
            in->count == 1 ? normalized_scalar(build, in->x[0]) : OP2(MULTIPLY, in->x[i], scale);
    }
}

static void lower_cross(const call *in) {
    builder *build = in->build;
    const value_id *a = argument(in, 0, 3);
    const value_id *b = argument(in, 1, 3);
    value_id *results = results_of(in, 3);
    for (int i = 0; i < 3; i++) {
        const value_id second = OP2(MULTIPLY, a[(i + 2) % 3], b[(i + 1) % 3]);
        results[i] = OP2(SUBTRACT, OP2(MULTIPLY, a[(i + 1) % 3], b[(i + 2) % 3]), second);
    }
}

static void lower_face_forward(const call *in) {
    builder *build = in->build;
    const value_id is_facing =
        OP2(LESS, dot_of(in, argument(in, 2, in->count), argument(in, 1, in->count)), FLOAT(0));
    value_id *results = results_of(in, in->count);
    for (int i = 0; i < in->count; i++) {
        results[i] = OP3(SELECT, is_facing, in->x[i], OP1(NEGATE, in->x[i]));
    }
}

static void lower_reflect(const call *in) {
    builder *build = in->build;
    const value_id *normal = argument(in, 1, in->count);
    const value_id along = OP2(MULTIPLY, dot_of(in, normal, in->x), FLOAT(-2));
    value_id *results = results_of(in, in->count);
    for (int i = 0; i < in->count; i++) {
        results[i] = OP3(MAD, along, normal[i], in->x[i]);
    }
}

static void lower_refract(const call *in) {
    builder *build = in->build;
    const value_id *normal = argument(in, 1, in->count);
    const value_id ratio = argument(in, 2, 1)[0];
    const value_id along = dot_of(in, normal, in->x);
    const value_id square =
        OP3(MAD, OP2(MULTIPLY, ratio, ratio), OP3(MAD, along, along, FLOAT(-1)), FLOAT(1));
    const value_id bend = OP1(NEGATE, OP3(MAD, ratio, along, OP1(SQRT, square)));
    value_id *results = results_of(in, in->count);
    for (int i = 0; i < in->count; i++) {
        results[i] = OP3(SELECT, OP2(LESS, square, FLOAT(0)), FLOAT(0),
                         OP3(MAD, bend, normal[i], OP2(MULTIPLY, ratio, in->x[i])));
    }
}

/* The determinant of the chosen columns and rows, as bits, of a matrix of `size`. */
static value_id minor_of(builder *build, const value_id *matrix, int size, unsigned columns,
                         unsigned rows) {
    const int column = __builtin_ctz(columns);
    value_id sum = NO_VALUE;
    bool is_odd = false;
    for (unsigned rest = rows; rest; rest &= rest - 1, is_odd = !is_odd) {
        const int row = __builtin_ctz(rest);
        const value_id entry = matrix[column * size + row];
        if (rows == 1U << row) {
            return entry;
        }
        const value_id inner =
            minor_of(build, matrix, size, columns & (columns - 1), rows ^ 1U << row);
        const value_id term = OP2(MULTIPLY, entry, inner);
        sum = sum ? emit2(build, is_odd ? OP_SUBTRACT : OP_ADD, sum, term) : term;
    }
    return sum;
}

static int size_of_matrix(const call *in) {
    if (in->count != 4 && in->count != 9 && in->count != 16) {
        MALFORMED(in->low, "a matrix is not square");
    }
    return in->count == 16 ? 4 : 2 + (in->count == 9);
}

static void lower_determinant(const call *in) {
    const int size = size_of_matrix(in);
    *results_of(in, 1) = minor_of(in->build, in->x, size, (1U << size) - 1, (1U << size) - 1);
}

void invert_matrix(builder *build, const value_id *matrix, int size, value_id *results) {
    const unsigned all = (1U << size) - 1;
    const value_id scale = OP2(DIVIDE, FLOAT(1), minor_of(build, matrix, size, all, all));
    for (int i = 0; i < size * size; i++) {
        const int column = i / size;
        const int row = i % size;
        results[i] =
            OP2(MULTIPLY, minor_of(build, matrix, size, all ^ 1U << row, all ^ 1U << column),
                (column + row) % 2 ? OP1(NEGATE, scale) : scale);
    }
}

static void lower_inverse(const call *in) {
    const int size = size_of_matrix(in);
    invert_matrix(in->build, in->x, size, results_of(in, in->count));
}

/* frexp takes a subnormal for zero, as GPUs do. */
static void split_exponent(builder *build, value_id x, value_id *mantissa, value_id *exponent) {
    const value_id bits = OP1(BITS, x);
    const value_id field = OP2(AND, OP2(SHIFT_RIGHT, bits, INT(23)), INT(255));
    const value_id is_normal = OP2(INT_LESS, INT(0), field);
    *exponent = OP2(AND, is_normal, OP2(INT_SUBTRACT, field, INT(126)));
    const value_id size = OP2(OR, OP2(AND, bits, INT(0x7fffff)), FLOAT(0.5f));
    *mantissa = OP2(OR, OP2(AND, bits, INT(INT32_MIN)), OP2(AND, is_normal, size));
}

/* modf and frexp, whose second results go through a pointer or into a struct. */
static void lower_split(const call *in) {
    builder *build = in->build;
    const uint32_t which = in->from->in[1];
    const bool has_pointer = which == GLSLstd450Modf || which == GLSLstd450Frexp;
    value_id *first = results_of(in, has_pointer ? in->count : 2 * in->count);
    value_id *second = has_pointer ? TAKE(in->low->work, value_id, in->count) : first + in->count;
    for (int i = 0; i < in->count; i++) {
        if (which == GLSLstd450Modf || which == GLSLstd450ModfStruct) {
            second[i] = OP1(TRUNCATE, in->x[i]);
            first[i] = OP2(SUBTRACT, in->x[i], second[i]);
        } else {
            split_exponent(build, in->x[i], &first[i], &second[i]);
        }
    }
    if (has_pointer) {
        store_through(in->low, pointer_of(in->low, operand(in->low, in->from, FIRST_ARGUMENT + 1)),
                      (value){in->low->result.type, second});
    }
}

typedef struct {
    int bits;
    float low, scale; /* a scale of 0 is for half floats */
} packing;

static packing packing_of(uint32_t function) {
    switch (function) {
    case GLSLstd450PackSnorm4x8:
    case GLSLstd450UnpackSnorm4x8:
        return (packing){8, -1, 127};
    case GLSLstd450PackUnorm4x8:
    case GLSLstd450UnpackUnorm4x8:
        return (packing){8, 0, 255};
    case GLSLstd450PackSnorm2x16:
    case GLSLstd450UnpackSnorm2x16:
        return (packing){16, -1, 32767};
    case GLSLstd450PackUnorm2x16:
    case GLSLstd450UnpackUnorm2x16:
        return (packing){16, 0, 65535};
    default:
        return (packing){16, 0, 0};
    }
}

static void lower_pack(const call *in) {
    builder *build = in->build;
    const packing form = packing_of(in->from->in[1]);
    value_id packed = INT(0);
    for (int i = 0; i < 32 / form.bits; i++) {
        const value_id x = argument(in, 0, 32 / form.bits)[i];
        const value_id scaled =
            OP2(MULTIPLY, OP3(CLAMP, x, FLOAT(form.low), FLOAT(1)), FLOAT(form.scale));
        const value_id field = form.scale == 0 ? OP1(TO_HALF, x) : OP1(TO_INT, OP1(ROUND, scaled));
        packed =
            OP2(OR, packed,
                OP2(SHIFT_LEFT, OP2(AND, field, INT((1 << form.bits) - 1)), INT(i * form.bits)));
    }
    *results_of(in, 1) = packed;
}

static void lower_unpack(const call *in) {
    builder *build = in->build;
    const packing form = packing_of(in->from->in[1]);
    value_id *results = results_of(in, 32 / form.bits);
    for (int i = 0; i < 32 / form.bits; i++) {
        const value_id top = OP2(SHIFT_LEFT, in->x[0], INT(32 - (i + 1) * form.bits));
        const value_id field =
            emit2(build, form.low < 0 ? OP_SHIFT_SIGNED : OP_SHIFT_RIGHT, top, INT(32 - form.bits));
        results[i] =
            form.scale == 0
                ? OP1(FROM_HALF, field)
                : OP2(MAX, OP2(DIVIDE, OP1(FROM_INT, field), FLOAT(form.scale)), FLOAT(-1));
    }
}

static void (*const vector_functions[GLSLstd450Count])(const call *) = {
    [GLSLstd450Length] = lower_length,
    [GLSLstd450Distance] = lower_distance,
    [GLSLstd450Normalize] = lower_normalize,
    [GLSLstd450Cross] = lower_cross,
    [GLSLstd450FaceForward] = lower_face_forward,
    [GLSLstd450Reflect] = lower_reflect,
    [GLSLstd450Refract] = lower_refract,
    [GLSLstd450Determinant] = lower_determinant,
    [GLSLstd450MatrixInverse] = lower_inverse,
    [GLSLstd450Modf] = lower_split,
    [GLSLstd450ModfStruct] = lower_split,
    [GLSLstd450Frexp] = lower_split,
    [GLSLstd450FrexpStruct] = lower_split,
    [GLSLstd450PackSnorm4x8] = lower_pack,
    [GLSLstd450PackUnorm4x8] = lower_pack,
    [GLSLstd450PackSnorm2x16] = lower_pack,
    [GLSLstd450PackUnorm2x16] = lower_pack,
    [GLSLstd450PackHalf2x16] = lower_pack,
    [GLSLstd450UnpackSnorm4x8] = lower_unpack,
    [GLSLstd450UnpackUnorm4x8] = lower_unpack,
    [GLSLstd450UnpackSnorm2x16] = lower_unpack,
    [GLSLstd450UnpackUnorm2x16] = lower_unpack,
    [GLSLstd450UnpackHalf2x16] = lower_unpack};

void lower_built_in(lowering *low, const instruction *from) {
    const instruction *set = id_entry(low, operand(low, from, 0))->source;
    if (!set || set->op != SpvOpExtInstImport) {
        MALFORMED(low, "a set of instructions is missing");
    }
    const char *name = text_operand(low, set, 0);
    const uint32_t function = operand(low, from, 1);
    if (strncmp(name, "NonSemantic.", strlen("NonSemantic.")) == 0) {
        return;
    }
    if (strcmp(name, "GLSL.std.450") != 0 || function >= GLSLstd450Count ||
        (!functions[function].operand_count && !vector_functions[function])) {
        REFUSE(low->work, "instruction %u of %s: not supported", function, name);
    }
    if (functions[function].operand_count) {
        lower_componentwise(low, from, FIRST_ARGUMENT, &functions[function]);
        return;
    }
    const value first = value_operand(low, from, FIRST_ARGUMENT);
    if (first.type->words < 1 || first.type->words > 16) {
        MALFORMED(low, "an operand has the wrong type");
    }
    vector_functions[function](&(call){low, from, &low->build, first.words, first.type->words});
}
