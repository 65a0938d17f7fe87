// _Float16 gives the host's bits. The host converts with the compiler's run-time library.
#include "same_as_host.h"

typedef _Float16 half;
typedef half half4 __attribute__((ext_vector_type(4)));
typedef float float4 __attribute__((ext_vector_type(4)));

#define BITS(to, from, value) \
    ((union {                 \
         from given;          \
         to read;             \
     }){value}                \
         .read)

static half from_bits(uint64_t bits) { return BITS(half, uint16_t, (uint16_t)bits); }

// A NaN's payload is the device's choice.
static uint16_t bits_of(half x) {
    uint16_t bits = BITS(uint16_t, half, x);
    return (bits & 0x7fff) > 0x7c00 ? 0x7e00 : bits;
}

static half any_half(size_t i, unsigned salt) { return from_bits(awkward_bits(i, salt) >> (i % 3 * 24)); }

HD_KERNEL static void widen_all(const half *in, float *out) { out[hd_global_id(0)] = in[hd_global_id(0)]; }
HD_KERNEL static void narrow_all(const float *in, half *out) { out[hd_global_id(0)] = (half)in[hd_global_id(0)]; }

// For each half: itself, the tie above it, and that tie's two neighbours.
TEST(every_half_converts_and_every_tie_rounds_to_even) {
    enum { HALVES = 1 << 16, FLOATS = 4 * HALVES };
    half *halves = allocate_zeros(HD_SHARED, FLOATS * sizeof *halves);
    float *wide = allocate_zeros(HD_SHARED, HALVES * sizeof *wide),
          *near = allocate_zeros(HD_SHARED, FLOATS * sizeof *near);
    for (size_t i = 0; i < HALVES; i++) {
        halves[i] = from_bits(i);
        float next = (i & 0x7fff) == 0x7bff ? (float)halves[i] / 65504 * 65536 : from_bits(i + 1);
        near[4 * i] = halves[i];
        for (uint32_t k = 0; k < 3; k++)
            near[4 * i + 1 + k] = BITS(float, uint32_t, BITS(uint32_t, float, (halves[i] + next) / 2) + k - 1);
    }
    hd_launch(queue, hd_range(HALVES), widen_all, halves, wide);
    hd_launch(queue, hd_range(FLOATS), narrow_all, near, halves);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < HALVES; i++)
        if (bits_of(from_bits(i)) == 0x7e00)
            assert_true(__builtin_isnan(wide[i]));
        else
            assert_int_equal(BITS(uint32_t, float, wide[i]), BITS(uint32_t, float, near[4 * i]));
    for (size_t i = 0; i < FLOATS; i++) assert_int_equal(bits_of(halves[i]), bits_of((half)near[i]));
}

static int64_t half_arithmetic(size_t i) {
    half a = any_half(i, 1), b = any_half(i, 2), c = any_half(i, 3), total = a;
    for (size_t k = 0; k < i % 5; k++) total = total < c ? total + b : total * (half)0.75;
    half results[] = {a + b,
                      a - b,
                      a * b,
                      a / b,
                      a * b + c,
                      -a,
                      total,
                      __builtin_fabsf16(a),
                      __builtin_copysignf16(a, b),
                      __builtin_elementwise_sqrt(a),
                      __builtin_floorf16(a),
                      __builtin_truncf16(b),
                      __builtin_rintf16(c)};
    uint64_t sum = (a < b) + 2 * (a == c) + 4 * (b >= c) + 8 * !!__builtin_isnormal(a) + 16 * !!__builtin_isinf(b);
    for (size_t k = 0; k < sizeof results / sizeof *results; k++) sum = mix(sum, bits_of(results[k]));
    return (int64_t)mix(sum, bits_of(results[i % 13]));
}
SAME_AS_HOST(half_arithmetic)

static int64_t half_conversions(size_t i) {
    uint64_t bits = awkward_bits(i, 4);
    half a = any_half(i, 5), finite = __builtin_isfinite(a) ? a : 1;
    uint64_t sum = mix(bits_of((half)bits), bits_of((half)(int64_t)bits));
    sum = mix(mix(sum, bits_of((half)(int16_t)bits)), bits_of((half)((uint32_t)bits % 70000)));
    sum = mix(sum, bits_of((half)BITS(float, uint32_t, (uint32_t)bits)));
    return (int64_t)mix(mix(sum, (uint64_t)(int32_t)finite), (uint64_t)(int64_t)finite);
}
SAME_AS_HOST(half_conversions)

// Just beside a tie, where rounding to float first would give the wrong neighbour.
static int64_t halves_of_doubles(size_t i) {
    uint64_t bits = awkward_bits(i, 6) % 0x7bff;
    double tie = ((double)from_bits(bits) + (double)from_bits(bits + 1)) / 2;
    double near = BITS(double, uint64_t, BITS(uint64_t, double, tie) + i % 3 - 1);
    return (int64_t)mix(bits_of((half)(i % 2 ? near : -near)),
                        bits_of((half)BITS(double, uint64_t, awkward_bits(i, 7))));
}
SAME_AS_HOST(halves_of_doubles)

HD_KERNEL static void fuse(half (*rows)[4]) {
    half *row = rows[hd_global_id(0)];
    row[3] = __builtin_elementwise_fma(row[0], row[1], row[2]);
}

// An odd number times 1.5 is often a tie, which the smallest addend must break.
TEST(a_fused_half_is_rounded_once) {
    enum { ROWS = 2000 };
    half(*rows)[4] = allocate_zeros(HD_SHARED, ROWS * sizeof *rows);
    for (size_t i = 0; i < ROWS; i++) {
        rows[i][0] = any_half(i, 1);
        rows[i][1] = i % 2 ? (half)1.5 : any_half(i, 2);
        rows[i][2] = i % 2 ? from_bits(i / 2 % 2 * 0x8000 + 1) : any_half(i, 3);
    }
    hd_launch(queue, hd_range(ROWS), fuse, rows);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < ROWS; i++)
        assert_int_equal(bits_of(rows[i][3]), bits_of((half)((double)rows[i][0] * rows[i][1] + rows[i][2])));
}

typedef struct {
    half scale, bias[2];
} line;

static half4 apply(line with, half4 x, half last) {
    float4 wide = __builtin_convertvector(x.wzyx * with.scale, float4);
    return __builtin_convertvector(wide / 3, half4) - (half4){with.bias[0], with.bias[1], x.x, last};
}

HD_KERNEL static void apply_all(half last, line with, half4 extra, half4 *values) {
    values[hd_global_id(0)] = apply(with, values[hd_global_id(0)] + extra, last);
}

TEST(halves_as_arguments_and_in_vectors) {
    enum { COUNT = 301 };
    half4 *values = allocate_zeros(HD_SHARED, COUNT * sizeof *values), given[COUNT], extra = {1, -2, 0.1F16, 0};
    for (size_t i = 0; i < COUNT; i++) values[i] = given[i] = BITS(half4, uint64_t, awkward_bits(i, 8));
    line with = {0.3F16, {7, -1e-6F16}};
    hd_launch(queue, hd_range(COUNT), apply_all, 2.5F16, with, extra, values);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < COUNT; i++)
        for (int k = 0; k < 4; k++)
            assert_int_equal(bits_of(values[i][k]), bits_of(apply(with, given[i] + extra, 2.5F16)[k]));
}
