// An unusual argument takes a math function off its vector path. It must not matter what its neighbours are, or in
// which shape of kernel it stands.
#include "fixture.h"

#include <assert.h>
#include <float.h>
#include <math.h>

enum { ITEMS = (1 << 18) + 3, PERIOD = 1021, GROUP = 64, PADDED_ITEMS = (ITEMS / GROUP + 1) * GROUP };

#define SHAPES(name, real, expression)                                                                         \
    static real name(real x, real y) { return expression; }                                                    \
    HD_KERNEL static void name##_streams(const real *x, const real *y, real *out) {                            \
        size_t i = hd_global_id(0);                                                                            \
        out[i] = name(x[i], y[i]);                                                                             \
    }                                                                                                          \
    HD_KERNEL static void name##_masked(const real *x, const real *y, real *out, size_t odd) {                 \
        size_t i = hd_global_id(0);                                                                            \
        if (i % 2 == odd) out[i] = name(x[i], y[i]);                                                           \
    }                                                                                                          \
    HD_KERNEL static void name##_asserts(const real *x, const real *y, real *out) {                            \
        size_t i = hd_global_id(0);                                                                            \
        assert(i < ITEMS);                                                                                     \
        out[i] = name(x[i], y[i]);                                                                             \
    }                                                                                                          \
    HD_KERNEL static void name##_in_groups(const real *x, const real *y, real *out) {                          \
        HD_LOCAL real tile[GROUP];                                                                             \
        size_t i = hd_global_id(0), twin = i ^ 1;                                                              \
        if (twin < ITEMS) tile[hd_local_id(0) ^ 1] = name(x[twin], y[twin]);                                   \
        hd_barrier();                                                                                          \
        if (i < ITEMS) out[i] = tile[hd_local_id(0)];                                                          \
    }                                                                                                          \
    static void launch_##name(int shape, const void *x, const void *y, void *out) {                            \
        if (shape == 0) hd_launch(queue, hd_range(ITEMS), name##_streams, x, y, out);                          \
        for (size_t odd = 0; shape == 1 && odd < 2; odd++)                                                     \
            hd_launch(queue, hd_range(ITEMS), name##_masked, x, y, out, odd);                                  \
        if (shape == 2) hd_launch(queue, hd_range(ITEMS), name##_asserts, x, y, out);                          \
        if (shape == 3)                                                                                        \
            hd_launch(queue, hd_groups(hd_range(PADDED_ITEMS), hd_range(GROUP)), name##_in_groups, x, y, out); \
    }                                                                                                          \
    static double on_host_##name(double x, double y) { return name((real)x, (real)y); }                        \
    TEST(merges_##name##_of_unusual_arguments) { check(launch_##name, on_host_##name, sizeof(real)); }

enum { SHAPE_COUNT = 4 };

// Unusual ones are scarce in the first half, so that some vectors have none.
static double draw(size_t i, bool is_float) {
    const double unusual[] = {0, -0.0, -1, INFINITY, -INFINITY, NAN, 3e30, -1e22, is_float ? 1e-40 : 1e-310};
    if (random_below(i < PERIOD / 2 ? 24 : 2)) return (double)(1 + random_below(4000)) / 512;
    return unusual[random_below(COUNT_OF(unusual))];
}

static double get(const void *array, size_t i, bool is_float) {
    return is_float ? ((const float *)array)[i] : ((const double *)array)[i];
}

static void fill(void *array, bool is_float) {
    for (size_t i = 0; i < ITEMS; i++) {
        double value = i < PERIOD ? draw(i, is_float) : get(array, i - PERIOD, is_float);
        if (is_float)
            ((float *)array)[i] = (float)value;
        else
            ((double *)array)[i] = value;
    }
}

static bool is_same(double a, double b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

// The host's library and Heddle's may each be an ULP off.
static bool is_near(double found, double expected, bool is_float) {
    double ulp =
        is_float ? fmax(fabs(expected) * FLT_EPSILON, FLT_TRUE_MIN) : fmax(fabs(expected) * DBL_EPSILON, DBL_TRUE_MIN);
    return is_same(found, expected) || (isfinite(expected) && fabs(found - expected) <= 2 * ulp);
}

static void check(void (*launch)(int, const void *, const void *, void *), double (*on_host)(double, double),
                  size_t bytes) {
    bool is_float = bytes == sizeof(float);
    void *x = allocate_zeros(HD_SHARED, ITEMS * bytes), *y = allocate_zeros(HD_SHARED, ITEMS * bytes), *first = NULL;
    fill(x, is_float);
    fill(y, is_float);
    for (int shape = 0; shape < SHAPE_COUNT; shape++) {
        void *out = allocate_zeros(HD_SHARED, ITEMS * bytes);
        launch(shape, x, y, out);
        assert_ok(hd_wait(queue));
        if (!first) first = out;
        for (size_t i = 0; i < ITEMS; i++) {
            double a = get(x, i, is_float), b = get(y, i, is_float), found = get(out, i, is_float);
            if (!is_same(found, get(first, i % PERIOD, is_float)) ||
                (i < PERIOD && !is_near(found, on_host(a, b), is_float)))
                fail_msg("in shape %d, item %zu gave %a for %a and %a", shape, i, found, a, b);
        }
    }
}

SHAPES(logarithm, float, ((void)y, logf(x)))
SHAPES(sine, double, ((void)y, sin(x)))
SHAPES(power, float, powf(x, y))
