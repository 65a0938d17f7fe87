// The math that is exact has the bits of the host's library. The suite is built with -ffp-contract=off.
#include "fixture.h"

#include <fenv.h>
#include <float.h>
#include <limits.h>
#include <math.h>

enum { COUNT = 8192 };

// glibc's remainder gives some zeros the wrong sign, and its remquo does not.
#ifndef HD_DEVICE_PASS
#define remainder(x, y) remquo(x, y, &(int){0})
#endif

// X(name, expression), where F(f) is f or its float twin. They are evaluated in this order.
// clang-format off
#define FUNCTIONS(X, F)                                                                       \
    X(sqrt, F(sqrt)(x))                                                                       \
    X(fabs, F(fabs)(x))                                                                       \
    X(floor, F(floor)(x))                                                                     \
    X(ceil, F(ceil)(x))                                                                       \
    X(trunc, F(trunc)(x))                                                                     \
    X(round, F(round)(x))                                                                     \
    X(roundeven, F(roundeven)(x))                                                             \
    X(rint, F(rint)(x))                                                                       \
    X(nearbyint, F(nearbyint)(x))                                                             \
    X(logb, F(logb)(x))                                                                       \
    X(copysign, F(copysign)(x, y))                                                            \
    X(fdim, F(fdim)(x, y))                                                                    \
    X(fmod, F(fmod)(x, y))                                                                    \
    X(remainder, F(remainder)(x, y))                                                          \
    X(nextafter, F(nextafter)(x, y))                                                          \
    X(fma, F(fma)(x, y, z))                                                                   \
    X(divide, x / y)                                                                          \
    X(unfused, x * y + z)                                                                     \
    X(fmin, x == y ? x : F(fmin)(x, y))                                                       \
    X(fmax, x == y ? x : F(fmax)(x, y))                                                       \
    X(lround, F(lround)(x))                                                                   \
    X(llround, F(llround)(x))                                                                 \
    X(lrint, F(lrint)(x))                                                                     \
    X(llrint, F(llrint)(x))                                                                   \
    X(ilogb, F(ilogb)(x))                                                                     \
    X(remquo, F(remquo)(x, y, &integer))                                                      \
    X(remquo_quotient, isnan(F(remainder)(x, y)) ? 0 : integer % 8)                           \
    X(frexp, F(frexp)(x, &integer))                                                           \
    X(frexp_exponent, integer)                                                                \
    X(ldexp, F(ldexp)(x, (int)n))                                                             \
    X(scalbn, F(scalbn)(x, (int)n))                                                           \
    X(scalbln, F(scalbln)(x, n))                                                              \
    X(nan, F(nan)(n % 2 ? "" : "0x12"))                                                       \
    X(classify, !!isnan(x) + 2 * !!isinf(x) + 4 * !!isnormal(x) + 8 * (x == x && signbit(x))) \
    X(fpclassify, fpclassify(x))                                                              \
    X(fpclassify_for_size, F(__fpclassify)(x))                                                \
    X(iseqsig, iseqsig(x, y))
// clang-format on

#define NAME(name, expression) #name,
#define EVALUATE(name, expression)                                     \
    *out++ = _Generic(expression,                                      \
        __typeof__(x): (outcome){.real = (__typeof__(x))(expression)}, \
        default: (outcome){.integer = (long)(expression)});
#define AS_DOUBLE(function) function
#define AS_FLOAT(function) function##f

typedef struct {
    double real;
    long integer;
} outcome;

static const char *const names[] = {FUNCTIONS(NAME, AS_DOUBLE)};

#define DEFINE(type, F, limit)                                                                                    \
    static type draw_##type(type previous) {                                                                      \
        static const type hard[] = {0,                                                                            \
                                    0.5F,                                                                         \
                                    1,                                                                            \
                                    1.5F,                                                                         \
                                    2.5F,                                                                         \
                                    0.5F - limit##_EPSILON / 4,                                                   \
                                    1 / limit##_EPSILON + 1,                                                      \
                                    0x1p63F,                                                                      \
                                    INFINITY,                                                                     \
                                    NAN,                                                                          \
                                    limit##_TRUE_MIN,                                                             \
                                    3 * limit##_TRUE_MIN,                                                         \
                                    limit##_MIN,                                                                  \
                                    limit##_MAX};                                                                 \
        type sign = random_below(2) ? 1 : -1, digits = sign * (type)(random_bits() >> random_below(PICK(1, 64))); \
        switch (random_below(6)) {                                                                                \
        case 0: return sign * hard[random_below(COUNT_OF(hard))];                                                 \
        case 1: return F(ldexp)(digits, (int)random_below(2L * limit##_MAX_EXP + 64) - limit##_MAX_EXP - 128);    \
        case 2: return 2 * previous / F(trunc)(F(ldexp)(digits, -(int)random_below(64))); /* near ties */         \
        case 3: return sign * (type)random_below(40);                                                             \
        default: return F(ldexp)(digits, (int)random_below(PICK(8, 100)) - (int)PICK(62, 62, 130, 200));          \
        }                                                                                                         \
    }                                                                                                             \
    static void evaluate_##type(type x, type y, type z, long n, outcome *out) {                                   \
        int integer = 0;                                                                                          \
        FUNCTIONS(EVALUATE, F)                                                                                    \
    }                                                                                                             \
    HD_KERNEL static void tabulate_##type(const type *in, const long *exponents, outcome *out) {                  \
        size_t i = hd_global_id(0);                                                                               \
        evaluate_##type(in[i], in[i + 1], in[i + 2], exponents[i], out + i * COUNT_OF(names));                    \
    }                                                                                                             \
    TEST(exact_functions_of_##type) {                                                                             \
        type *in = allocate_zeros(HD_SHARED, (COUNT + 2) * sizeof *in);                                           \
        long *exponents = allocate_zeros(HD_SHARED, COUNT * sizeof *exponents);                                   \
        outcome expected[COUNT_OF(names)], *out = allocate_zeros(HD_SHARED, COUNT * sizeof expected);             \
        for (size_t i = 1; i < COUNT + 2; i++) in[i] = draw_##type(in[i - 1]);                                    \
        for (size_t i = 0; i < COUNT; i++) exponents[i] = draw_exponent(F(ilogb)(in[i]), limit##_MAX_EXP);        \
        hd_launch(queue, hd_range(COUNT), tabulate_##type, in, exponents, out);                                   \
        assert_ok(hd_wait(queue));                                                                                \
        for (size_t i = 0; i < COUNT; i++, out += COUNT_OF(names)) {                                              \
            evaluate_##type(in[i], in[i + 1], in[i + 2], exponents[i], expected);                                 \
            for (size_t f = 0; f < COUNT_OF(names); f++)                                                          \
                if (!is_same(out[f].real, expected[f].real) || out[f].integer != expected[f].integer)             \
                    fail_msg("%s of %a, %a, %a, %ld is %a or %ld, not %a or %ld", names[f], in[i], in[i + 1],     \
                             in[i + 2], exponents[i], out[f].real, out[f].integer, expected[f].real,              \
                             expected[f].integer);                                                                \
        }                                                                                                         \
    }

// Often one that takes a number with the exponent `present` to an end of the range.
static long draw_exponent(long present, long most) {
    static const long extremes[] = {INT_MIN, INT_MAX, LONG_MIN, LONG_MAX, 1L << 32, -(1L << 32)};
    switch (random_below(5)) {
    case 0: return extremes[random_below(COUNT_OF(extremes))];
    case 1: return 4 - most - present - (long)random_below(60);
    case 2: return most - present - (long)random_below(3);
    default: return (long)random_below(6 * most) - 3 * most;
    }
}

static bool is_same(double a, double b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

DEFINE(double, AS_DOUBLE, DBL)
DEFINE(float, AS_FLOAT, FLT)

#define MISFITS(X) X(NAN) X(-NAN) X(INFINITY) X(-INFINITY) X(0x1p63F) X(-0x1.000002p63F) X(0x1p64F) X(FLT_MAX)
#define LISTED(x) x,
#define COUNT_LEAST(F, x)                                                                    \
    ((F(lround)(x) == LONG_MIN) + (F(llround)(x) == LLONG_MIN) + (F(lrint)(x) == LONG_MIN) + \
     (F(llrint)(x) == LLONG_MIN))
#define PLUS_LEAST(x) +COUNT_LEAST(AS_FLOAT, x) + COUNT_LEAST(AS_DOUBLE, (double)(x))

HD_KERNEL static void round_misfits(const float *x, int *least) {
    size_t i = hd_global_id(0);
    least[i] = PLUS_LEAST(x[i]);
}

HD_KERNEL static void round_constant_misfits(int *least) { *least = MISFITS(PLUS_LEAST); }

TEST(what_does_not_fit_rounds_to_the_least_long) {
    enum { ITEMS = 100, FUNCTION_COUNT = 8 };
    static const float misfits[] = {MISFITS(LISTED)};
    float *x = allocate_zeros(HD_SHARED, ITEMS * sizeof *x);
    int *least = allocate_zeros(HD_SHARED, (ITEMS + 1) * sizeof *least);
    for (size_t i = 0; i < ITEMS; i++) x[i] = misfits[i % COUNT_OF(misfits)];
    hd_launch(queue, hd_range(ITEMS), round_misfits, x, least);
    hd_launch(queue, hd_range(1), round_constant_misfits, least + ITEMS);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < ITEMS; i++) assert_int_equal(least[i], FUNCTION_COUNT);
    assert_int_equal(least[ITEMS], FUNCTION_COUNT * COUNT_OF(misfits));
}

#define WITHOUT_EXPONENT(X) X(0.0F) X(-0.0F) X(NAN) X(INFINITY) X(-INFINITY)
#define STORE_EXPONENTS(constant) \
    *out++ = ilogbf(*x), *out++ = ilogb((double)*x++), *out++ = ilogbf(constant), *out++ = ilogb((double)(constant));

HD_KERNEL static void find_missing_exponents(const float *x, int *out){WITHOUT_EXPONENT(STORE_EXPONENTS)}

TEST(ilogb_marks_what_has_no_exponent) {
    enum { WAYS = 4 };
    static const float arguments[] = {WITHOUT_EXPONENT(LISTED)};
    static const int marks[] = {FP_ILOGB0, FP_ILOGB0, FP_ILOGBNAN, INT_MAX, INT_MAX};
    float *x = memcpy(allocate_zeros(HD_SHARED, sizeof arguments), arguments, sizeof arguments);
    int *found = allocate_zeros(HD_SHARED, WAYS * sizeof marks);
    hd_launch(queue, hd_range(1), find_missing_exponents, x, found);
    assert_ok(hd_wait(queue));
    for (size_t i = 0; i < WAYS * COUNT_OF(marks); i++) assert_int_equal(found[i], marks[i / WAYS]);
}

HD_KERNEL static void find_signaling(const double *x, const float *y, int *found) {
    size_t i = hd_global_id(0);
    found[i] = issignaling(x[i]) + 2 * issignaling(y[i]);
}

TEST(signaling_nans_are_told_from_quiet_ones) {
    double *x = allocate_zeros(HD_SHARED, 4 * sizeof *x);
    float *y = allocate_zeros(HD_SHARED, 4 * sizeof *y);
    int *found = allocate_zeros(HD_SHARED, 4 * sizeof *found);
    x[0] = __builtin_nans(""), y[1] = __builtin_nansf(""), x[2] = y[2] = NAN, x[3] = y[3] = INFINITY;
    hd_launch(queue, hd_range(4), find_signaling, x, y, found);
    assert_ok(hd_wait(queue));
    assert_memory_equal(found, ((int[]){1, 2, 0, 0}), 4 * sizeof *found);
}

HD_KERNEL static void compare_zeros(double *x, float *y) {
    size_t i = 2 * hd_global_id(0);
    double lesser = fmin(x[i], x[i + 1]), greater = fmax(x[i], x[i + 1]);
    float lesser_float = fminf(y[i], y[i + 1]), greater_float = fmaxf(y[i], y[i + 1]);
    x[i] = lesser, x[i + 1] = greater, y[i] = lesser_float, y[i + 1] = greater_float;
}

TEST(negative_zero_is_the_lesser) {
    double *x = allocate_zeros(HD_SHARED, 4 * sizeof *x);
    float *y = allocate_zeros(HD_SHARED, 4 * sizeof *y);
    x[0] = x[3] = y[0] = y[3] = -0.0F;
    hd_launch(queue, hd_range(2), compare_zeros, x, y);
    assert_ok(hd_wait(queue));
    for (int i = 0; i < 4; i++) assert_true(is_same(x[i], i % 2 ? 0.0 : -0.0) && is_same(y[i], x[i]));
}

HD_KERNEL static void add_one(float *values) { values[hd_global_id(0)] += 1; }

TEST(the_hosts_rounding_mode_does_not_reach_kernels) {
    enum { MANY = 1 << 17 };
    float *values = allocate_zeros(HD_SHARED, MANY * sizeof *values);
    for (size_t i = 0; i < MANY; i++) values[i] = 1e-20F;
    fesetround(FE_UPWARD);
    hd_launch(queue, hd_range(MANY), add_one, values);
    hd_status status = hd_wait(queue);
    volatile float tiny = 1e-20F, on_host = 1 + tiny;
    fesetround(FE_TONEAREST);
    assert_ok(status);
    assert_true(on_host > 1);
    for (size_t i = 0; i < MANY; i++) assert_true(values[i] == 1);
}
