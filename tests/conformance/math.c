// The math that is an instruction has the bits of the host's library. The suite is built with -ffp-contract=off.
#include "fixture.h"

#include <fenv.h>
#include <float.h>
#include <math.h>

enum { COUNT = 4096 };

// X(name, expression), where F(f) is f or its float twin.
// clang-format off
#define FUNCTIONS(X, F)                                                                       \
    X(sqrt, F(sqrt)(x))                                                                       \
    X(fabs, F(fabs)(x))                                                                       \
    X(floor, F(floor)(x))                                                                     \
    X(ceil, F(ceil)(x))                                                                       \
    X(trunc, F(trunc)(x))                                                                     \
    X(round, F(round)(x))                                                                     \
    X(rint, F(rint)(x))                                                                       \
    X(nearbyint, F(nearbyint)(x))                                                             \
    X(copysign, F(copysign)(x, y))                                                            \
    X(fma, F(fma)(x, y, z))                                                                   \
    X(fdim, F(fdim)(x, y))                                                                    \
    X(divide, x / y)                                                                          \
    X(unfused, x * y + z)                                                                     \
    X(fmin, x == y ? x : F(fmin)(x, y))                                                       \
    X(fmax, x == y ? x : F(fmax)(x, y))                                                       \
    X(lround, F(fabs)(x) < 1e9F ? F(lround)(x) : 0)                                           \
    X(llrint, F(fabs)(x) < 1e9F ? F(llrint)(x) : 0)                                           \
    X(classify, !!isnan(x) + 2 * !!isinf(x) + 4 * !!isnormal(x) + 8 * (x == x && signbit(x)))
// clang-format on

#define NAME(name, expression) #name,
#define EVALUATE(name, expression) *out++ = (__typeof__(x))(expression);
#define AS_DOUBLE(function) function
#define AS_FLOAT(function) function##f

static const char *const names[] = {FUNCTIONS(NAME, AS_DOUBLE)};

static double draw(void) {
    static const double hard[] = {0.0,
                                  -0.0,
                                  0.5,
                                  -0.5,
                                  1.5,
                                  2.5,
                                  -2.5,
                                  0.49999999999999994,
                                  0.49999997F,
                                  8388609,
                                  4503599627370497,
                                  INFINITY,
                                  -INFINITY,
                                  NAN,
                                  DBL_TRUE_MIN,
                                  FLT_TRUE_MIN,
                                  -FLT_MIN,
                                  FLT_MAX};
    if (!random_below(3)) return hard[random_below(COUNT_OF(hard))];
    return ldexp((double)(int64_t)random_bits(), (int)random_below(PICK(8, 100)) - (int)PICK(62, 62, 130, 200));
}

#define DEFINE(type, F)                                                                                       \
    static void evaluate_##type(type x, type y, type z, type *out){FUNCTIONS(EVALUATE, F)}                    \
    HD_KERNEL static void tabulate_##type(const type *in, type *out) {                                        \
        size_t i = hd_global_id(0);                                                                           \
        evaluate_##type(in[i], in[i + 1], in[i + 2], out + i * COUNT_OF(names));                              \
    }                                                                                                         \
    TEST(exact_functions_of_##type) {                                                                         \
        type *in = allocate_zeros(HD_SHARED, (COUNT + 2) * sizeof *in), expected[COUNT_OF(names)];            \
        type *out = allocate_zeros(HD_SHARED, COUNT * sizeof expected);                                       \
        for (size_t i = 0; i < COUNT + 2; i++) in[i] = (type)draw();                                          \
        hd_launch(queue, hd_range(COUNT), tabulate_##type, in, out);                                          \
        assert_ok(hd_wait(queue));                                                                            \
        for (size_t i = 0; i < COUNT; i++, out += COUNT_OF(names)) {                                          \
            evaluate_##type(in[i], in[i + 1], in[i + 2], expected);                                           \
            for (size_t f = 0; f < COUNT_OF(names); f++)                                                      \
                if (!is_same(out[f], expected[f]))                                                            \
                    fail_msg("%s of %a, %a, %a is %a, not %a", names[f], in[i], in[i + 1], in[i + 2], out[f], \
                             expected[f]);                                                                    \
        }                                                                                                     \
    }

static bool is_same(double a, double b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

DEFINE(double, AS_DOUBLE)
DEFINE(float, AS_FLOAT)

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
