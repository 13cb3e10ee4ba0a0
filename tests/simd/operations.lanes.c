/* Each operation of simd/lanes.h against its definition in plain C, to the bit. */
#include "simd/checks.h"
#include "simd/functions.h"

#include <stdio.h>

/* Each is also used negated. As integers, their bits include 0, -1 and both limits. */
static const float edges[] = {0,
                              FLT_TRUE_MIN,
                              0x1.fffffcp-127f,
                              FLT_MIN,
                              0x1p-24f,
                              0x1.fffffep-2f,
                              0.5f,
                              1,
                              0x1.000002p0f,
                              1.5f,
                              2.5f,
                              3,
                              0x1.fffffep22f,
                              0x1p23f,
                              0x1.000002p23f,
                              0x1p24f,
                              0x1.fffffep30f,
                              0x1p64f,
                              FLT_MAX,
                              INFINITY,
                              NAN};
enum {
    EDGES = 2 * (COUNT_OF(edges) + 1),
    EDGE_CASES = EDGES * EDGES * EDGES,
    CASES = EDGE_CASES + (1 << 16)
};

/* Three operands a case. */
static float operands[3][CASES];

static float edge(size_t index) {
    const uint32_t size = index / 2 < COUNT_OF(edges) ? bits_of(edges[index / 2]) : INT32_MAX;
    return float_of(size | (uint32_t)(index % 2) << 31);
}

/* a b + c lies just short of midway between two floats: so near that it rounds there in double. */
static void make_hard_case(random_source *random, bool subnormal, float hard[3]) {
    const int exponent = subnormal ? -126 : random_int(random, -60, 60);
    const float nudge = (float)random_int(random, 1, 200) * 0x1p-23f;
    const float sign = random_bits(random) % 2 ? 1 : -1;
    hard[0] = ldexpf(1 + nudge, exponent / 2);
    hard[1] = sign * ldexpf(1 - nudge, exponent - exponent / 2 - 24);
    hard[2] = ldexpf((float)random_range(random, subnormal ? 0 : 1, subnormal ? 1 : 2), exponent);
}

static void make_operands(void) {
    random_source random = {1};
    for (size_t i = 0; i < CASES; i++) {
        float made[3] = {edge(i % EDGES), edge(i / EDGES % EDGES), edge(i / EDGES / EDGES % EDGES)};
        for (int k = 0; i >= EDGE_CASES && k < 3; k++) {
            made[k] = i % 2 ? float_of(random_bits(&random)) : (float)random_range(&random, -9, 9);
        }
        /* One to a vector, so that no lane's slow path hides another's fault. */
        if (i >= EDGE_CASES && i % 17 == 0) {
            make_hard_case(&random, i % 2, made);
        }
        for (int k = 0; k < 3; k++) {
            operands[k][i] = made[k];
        }
    }
}

static bool agrees(size_t index, uint32_t actual, uint32_t expected, bool is_float) {
    if (actual == expected || (is_float && isnan(float_of(actual)) && isnan(float_of(expected)))) {
        return true;
    }
    printf("operands %08x %08x %08x give %08x, not %08x\n", bits_of(operands[0][index]),
           bits_of(operands[1][index]), bits_of(operands[2][index]), actual, expected);
    return false;
}

/* The operands, as each type. */
typedef struct {
    vfloat a, b, c;
    vint i, j;
} wide_case;

typedef struct {
    float a, b, c;
    int32_t i, j;
    uint32_t u, v;
} plain_case;

static wide_case wide_at(size_t index) {
    const vfloat a = load(&operands[0][index]);
    const vfloat b = load(&operands[1][index]);
    return (wide_case){a, b, load(&operands[2][index]), (vint)a, (vint)b};
}

static plain_case plain_at(size_t index) {
    const float a = operands[0][index];
    const float b = operands[1][index];
    return (plain_case){
        a, b, operands[2][index], (int32_t)bits_of(a), (int32_t)bits_of(b), bits_of(a), bits_of(b)};
}

/* `wide` is an expression over the wide_case w, and `plain` one over the plain_case p. */
#define CHECK(wide, plain, is_float)                                                      \
    do {                                                                                  \
        bool passed = true;                                                               \
        for (size_t first = 0; passed && first + LANES <= CASES; first += LANES) {        \
            const wide_case w = wide_at(first);                                           \
            const vuint result = (vuint)(wide);                                           \
            for (size_t lane = 0; passed && lane < LANES; lane++) {                       \
                const plain_case p = plain_at(first + lane);                              \
                passed = agrees(first + lane, result[lane], (uint32_t)(plain), is_float); \
            }                                                                             \
        }                                                                                 \
        report(#wide, passed);                                                            \
    } while (0)

#define CHECK_FLOAT(wide, plain) CHECK(wide, bits_of(plain), true)
#define CHECK_INT(wide, plain) CHECK(wide, plain, false)
#define CHECK_MASK(wide, plain) CHECK(ones(wide), plain, false)

static vint ones(vmask mask) {
    return choose_int(mask, splat_int(1), splat_int(0));
}

static void check_arithmetic(void) {
    CHECK_FLOAT(mad(w.a, w.b, w.c), fmaf(p.a, p.b, p.c));
    CHECK_FLOAT(w.a / w.b, p.a / p.b);
    CHECK_FLOAT(vsqrt(w.a), sqrtf(p.a));
    CHECK_FLOAT(vfloor(w.a), floorf(p.a));
    CHECK_FLOAT(vround(w.a), nearbyintf(p.a));
    CHECK_FLOAT(vabs(w.a), fabsf(p.a));
    CHECK_FLOAT(vmin(w.a, w.b), p.a < p.b ? p.a : p.b);
    CHECK_FLOAT(vmax(w.a, w.b), p.a > p.b ? p.a : p.b);
    CHECK_FLOAT(saturate(w.a), (float)clamp_double((double)p.a, 0, 1));
    CHECK_FLOAT(to_float(w.i), (float)p.i);
    CHECK_INT(to_int(clamp(w.a, -0x1p31f, 0x1.fffffep30f)),
              (int32_t)clamp_double((double)p.a, -0x1p31, 0x1.fffffep30));
    report("splat keeps the sign of zero",
           signbit(splat(-0.0f)[LANES - 1]) && !signbit(splat(0)[0]));
}

static int low_half(uint32_t pair) {
    return (int16_t)pair;
}
static int high_half(uint32_t pair) {
    return (int16_t)(pair >> 16);
}
static uint32_t halves(int32_t low, int32_t high) {
    return (uint16_t)low | (uint32_t)high << 16;
}

static void check_integers(void) {
    static const float table[16] = {0,  1,  4,   9,   16,  25,  36,  49,
                                    64, 81, 100, 121, 144, 169, 196, 225};
    CHECK_INT(int_min(w.i, w.j), min_int(p.i, p.j));
    CHECK_INT(int_max(w.i, w.j), max_int(p.i, p.j));
    CHECK_INT(shift_left(w.i, 7), p.u << 7);
    CHECK_INT(shift_right(w.i, 7), p.u >> 7);
    CHECK_INT(pair_of(w.i, w.j), halves(p.i, p.j));
    CHECK_INT(pair_high(w.i), high_half(p.u));
    CHECK_INT(pair_subtract(w.i, w.j),
              halves(low_half(p.u) - low_half(p.v), high_half(p.u) - high_half(p.v)));
    CHECK_INT(pair_min(w.i, w.j), halves(min_int(low_half(p.u), low_half(p.v)),
                                         min_int(high_half(p.u), high_half(p.v))));
    CHECK_INT(pair_max(w.i, w.j), halves(max_int(low_half(p.u), low_half(p.v)),
                                         max_int(high_half(p.u), high_half(p.v))));
    CHECK_INT(pair_dot(w.i, w.j), (uint32_t)(low_half(p.u) * low_half(p.v)) +
                                      (uint32_t)(high_half(p.u) * high_half(p.v)));
    CHECK_FLOAT(lookup8(table, w.i), table[p.u % 8]);
    CHECK_FLOAT(lookup16(table, w.i), table[p.u % 16]);
    CHECK_FLOAT(permute(load(table), w.i), table[p.u % LANES]);
}

static void check_comparisons(void) {
    CHECK_MASK(less(w.a, w.b), p.a < p.b);
    CHECK_MASK(at_most(w.a, w.b), p.a <= p.b);
    CHECK_MASK(equal(w.a, w.b), p.a == p.b);
    CHECK_MASK(int_less(w.i, w.j), p.i < p.j);
    CHECK_MASK(int_equal(w.i, w.j), p.i == p.j);
    CHECK_MASK(is_negative(w.i), p.i < 0);
    CHECK_MASK(both(is_negative(w.i), is_negative(w.j)), p.i < 0 && p.j < 0);
    CHECK_MASK(either(is_negative(w.i), is_negative(w.j)), p.i < 0 || p.j < 0);
    CHECK_MASK(only_first(is_negative(w.i), is_negative(w.j)), p.i < 0 && p.j >= 0);
    CHECK_MASK(at_most_where(less(w.c, w.a), w.a, w.b), p.c < p.a && p.a <= p.b);
    CHECK_MASK(int_less_where(less(w.c, w.a), w.i, w.j), p.c < p.a && p.i < p.j);
    CHECK_INT(minus_one_where(is_negative(w.j), w.i), p.u - (p.j < 0));
    CHECK_INT(choose(less(w.c, w.a), w.a, w.b), p.c < p.a ? p.u : p.v);
}

static void check_every_mask(void) {
    static const uint32_t untouched = 0xdeadbeef;
    bool masks = true;
    bool packing = true;
    for (unsigned bits = 0; bits <= ALL_LANES; bits++) {
        const vmask mask = mask_of(bits);
        uint32_t packed[LANES + 1] = {[LANES] = untouched};
        store_chosen(packed, bits, (vfloat)(lane_numbers() + 100));
        const vint unpacked = (vint)load_chosen(packed, bits);
        float placed[LANES] = {0};
        store_where(placed, bits, to_float(lane_numbers() + 1));
        int count = 0;
        for (int lane = 0; lane < LANES; lane++) {
            const bool chosen = bits >> lane & 1;
            masks &= ones(mask)[lane] == chosen;
            packing &= placed[lane] == (chosen ? (float)(lane + 1) : 0);
            if (chosen) {
                packing &= packed[count++] == 100U + (unsigned)lane && unpacked[lane] == 100 + lane;
            }
        }
        masks &= mask_bits(mask) == bits && count_bits(bits) == count;
        masks &= any(mask) == (count > 0) && all(mask) == (count == LANES);
        packing &= packed[LANES] == untouched;
    }
    report("mask_of, mask_bits, count_bits, any and all", masks);
    report("store_where, store_chosen and load_chosen", packing);
}

/* The records are an odd number of words apart, so that most are not aligned. */
static void check_records(void) {
    enum { STEP = 5 };
    const float *from = &operands[0][EDGE_CASES];
    lane_indices order;
    park_indices(&order, lane_numbers() * 7 % LANES);
    vfloat fields[4];
    load_records(from, order.at, STEP * sizeof(float), fields);
    const vint words = load_words(from, order.at, STEP * sizeof(float));
    vint pairs[2];
    load_pairs(from, order.at, STEP * sizeof(float), pairs);
    float stored[LANES][STEP] = {{0}};
    store_records(stored[0], STEP, fields);
    _Alignas(vfloat) float streamed[LANES];
    store_streaming(streamed, fields[1]);
    streaming_fence();
    bool passed = true;
    for (size_t lane = 0; lane < LANES; lane++) {
        const float *record = from + lane * 7 % LANES * STEP;
        for (int field = 0; field < 4; field++) {
            passed &= bits_of(fields[field][lane]) == bits_of(record[field]);
            passed &= bits_of(stored[lane][field]) == bits_of(record[field]);
        }
        passed &= stored[lane][4] == 0 && (uint32_t)words[lane] == bits_of(record[0]);
        passed &= pairs[0][lane] == words[lane] && (uint32_t)pairs[1][lane] == bits_of(record[1]);
        passed &= bits_of(streamed[lane]) == bits_of(record[1]);
    }
    report("load_records, load_pairs, load_words, store_records and store_streaming", passed);
}

void PER_ISA(check_operations)(void) {
    make_operands();
    check_arithmetic();
    check_integers();
    check_comparisons();
    check_every_mask();
    check_records();
    report("swap_lanes", all(int_equal(swap_lanes(lane_numbers() * 3, LANES / 2),
                                       (lane_numbers() ^ LANES / 2) * 3)));
}
