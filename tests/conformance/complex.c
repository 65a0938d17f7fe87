// Complex products and quotients, beside those of long double on the host.
#include "same_as_host.h"

#include <complex.h>
#include <float.h>
#include <math.h>

enum { SPECIALS = 7, SPECIAL_PAIRS = SPECIALS * SPECIALS * SPECIALS * SPECIALS, PAIRS = SPECIAL_PAIRS + 1000 };

// Every mix of special values comes first. Then both numbers roam the whole range, their parts within 2^8 of each
// other.
static long double part(size_t i, unsigned which, int least_exponent, int most_exponent) {
    static const long double specials[SPECIALS] = {0, -0.0L, 1, -3, INFINITY, -INFINITY, NAN};
    if (i < SPECIAL_PAIRS) {
        while (which--) i /= SPECIALS;
        return specials[i % SPECIALS];
    }
    int exponent = least_exponent + (int)(awkward_bits(i, which / 2) % (unsigned)(most_exponent - least_exponent + 1));
    if (i % 4 < 2) exponent = i % 4 ? most_exponent : least_exponent;
    uint64_t bits = awkward_bits(i, 2 + which);
    return ldexpl((long double)((int)(bits % 2001) - 1000) / 1001, exponent - (int)(bits >> 61));
}

static bool is_infinite(long double complex z) { return isinf(creall(z)) || isinf(cimagl(z)); }

static void assert_near(long double complex got, long double complex right, long double epsilon, long double least,
                        long double most) {
    if (is_infinite(right)) {
        assert_true(is_infinite(got));
    } else if (isnan(creall(right)) || isnan(cimagl(right))) {
        assert_true(!is_infinite(got) && isnan(creall(got) + cimagl(got)));
    } else if (cabsl(right) < most / 2) {
        assert_true(cabsl(got - right) <= 4 * epsilon * cabsl(right) + 2 * least);
    } else if (cabsl(right) > 2 * most) {
        assert_true(is_infinite(got));
    }
}

#define COMPLEX_TEST(real, limit)                                                              \
    HD_KERNEL static void combine_##real(real complex(*rows)[4]) {                             \
        real complex *row = rows[hd_global_id(0)];                                             \
        row[2] = row[0] * row[1];                                                              \
        row[3] = row[0] / row[1];                                                              \
    }                                                                                          \
    TEST(complex_##real##_products_and_quotients) {                                            \
        real complex(*rows)[4] = allocate_zeros(HD_SHARED, PAIRS * sizeof *rows);              \
        for (size_t i = 0; i < PAIRS; i++)                                                     \
            for (unsigned k = 0; k < 4; k++)                                                   \
                ((real *)rows[i])[k] = (real)part(i, k, limit##_MIN_EXP - 8, limit##_MAX_EXP); \
        hd_launch(queue, hd_range(PAIRS), combine_##real, rows);                               \
        assert_ok(hd_wait(queue));                                                             \
        for (size_t i = 0; i < PAIRS; i++) {                                                   \
            long double complex a = rows[i][0], b = rows[i][1];                                \
            assert_near(rows[i][2], a * b, limit##_EPSILON, limit##_TRUE_MIN, limit##_MAX);    \
            assert_near(rows[i][3], a / b, limit##_EPSILON, limit##_TRUE_MIN, limit##_MAX);    \
        }                                                                                      \
    }
COMPLEX_TEST(float, FLT)
COMPLEX_TEST(double, DBL)

static int64_t complex_parts(size_t i) {
    double complex z = (double)i + 2 * I;
    z = conj(z * z - 3) / 2 + (float complex)z;
    return (int64_t)(creal(z) * 4 + cimag(z) * 1e6);
}
SAME_AS_HOST(complex_parts)
