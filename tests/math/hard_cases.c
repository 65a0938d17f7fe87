// Arguments that are hard for one kind of function, and that chance would not find. Each draw of a random number is a
// statement of its own, or compilers would differ in their order.
#include "check.h"

#include <math.h>

static double random_integer(samples *list, int most_bits) {
    int64_t bits = random_between(list, 1, most_bits);
    return (double)random_between(list, 1, (INT64_C(1) << bits) - 1);
}

static int random_exponent(samples *list) {
    return (int)random_between(list, list->format->least_exponent, list->format->overflow_exponent - 1);
}

static double with_any_sign(samples *list, double x) { return x * random_sign(list); }
static double at_or_near(samples *list, double x) { return random_between(list, 0, 1) ? x : random_near(list, x); }
static void add_one(samples *list, double x) { add(list, (sample){{with_any_sign(list, x)}}); }

static void add_two(samples *list, double x, double y) {
    x = with_any_sign(list, x);
    y = with_any_sign(list, y);
    add(list, (sample){{x, y}});
}

void integers(samples *list, size_t count) {
    for (int i = -200; i <= 200; i++) add(list, (sample){{i}});
    while (count--) add_one(list, at_or_near(list, random_integer(list, 11)));
}

void halves(samples *list, size_t count) {
    while (count--) add_one(list, at_or_near(list, random_integer(list, list->format->digits + 2) / 2));
}

void powers_of_ten(samples *list, size_t count) {
    MPFR_DECL_INIT(power, 53);
    for (size_t i = 0; i < 24 + count; i++) {
        mpfr_set_si(power, i < 24 ? (long)i : random_exponent(list) * 3 / 10, MPFR_RNDN);
        mpfr_exp10(power, power, MPFR_RNDN);
        double x = mpfr_get_d(power, MPFR_RNDN);
        add(list, (sample){{i < 24 ? x : random_near(list, x)}});
    }
}

void cubes(samples *list, size_t count) {
    while (count--) {
        double root = random_integer(list, list->format->digits / 3);
        add_one(list, at_or_near(list, ldexp(root * root * root, random_exponent(list) / 3 * 3)));
    }
}

// The integer below 2^digits whose product with `ratio` is nearest to an integer: its last convergent's denominator.
static double best_multiplier(mpfr_srcptr ratio, int digits) {
    MPFR_DECL_INIT(rest, 256);
    mpfr_frac(rest, ratio, MPFR_RNDN);
    for (double previous = 0, best = 1;;) {
        mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
        double next = floor(mpfr_get_d(rest, MPFR_RNDZ)) * best + previous;
        if (!(next < ldexp(1, digits))) return best;
        previous = best, best = next;
        mpfr_frac(rest, rest, MPFR_RNDN);
    }
}

// Near multiples of pi/4, and for each exponent the number that is nearest to a multiple of pi/2.
void right_angles(samples *list, size_t count) {
    const format *in = list->format;
    MPFR_DECL_INIT(pi, 1400);
    MPFR_DECL_INIT(ratio, 1400);
    mpfr_const_pi(pi, MPFR_RNDN);
    for (int exponent = 1 - in->digits; exponent <= in->overflow_exponent - in->digits; exponent++) {
        mpfr_set_si_2exp(ratio, 2, exponent, MPFR_RNDN);
        mpfr_div(ratio, ratio, pi, MPFR_RNDN);
        add_one(list, ldexp(best_multiplier(ratio, in->digits), exponent));
    }
    while (count--) {
        mpfr_mul_d(ratio, pi, random_integer(list, in->digits) / 4, MPFR_RNDN);
        add_one(list, at_or_near(list, mpfr_get_d(ratio, MPFR_RNDN)));
    }
}

// The result is an integer times a power of two, and the exponent a multiple of 1/4.
static void add_exact_power(samples *list) {
    int roots = (int)random_between(list, 0, 2), power = (int)random_between(list, 1, 12);
    int most = power > 1 << roots ? power : 1 << roots;
    double base = random_integer(list, list->format->digits / most);
    base = ldexp(base, random_exponent(list) / most);
    for (int i = 0; i < roots; i++) base *= base;
    add_two(list, base, ldexp(power, -roots));
}

// The result is near 2^target, however near the base is to 1.
static void add_power_near(samples *list, double base, double target) {
    MPFR_DECL_INIT(exponent, 64);
    mpfr_set_d(exponent, base, MPFR_RNDN);
    mpfr_log2(exponent, exponent, MPFR_RNDN);
    mpfr_d_div(exponent, target, exponent, MPFR_RNDN);
    double y = random_near(list, mpfr_get_d(exponent, MPFR_RNDN));
    add(list, random_between(list, 0, 7) ? (sample){{base, y}} : (sample){{-base, rint(y)}});
}

static double random_base(samples *list) {
    switch (random_between(list, 0, 2)) {
    case 0: return random_near(list, 1);
    case 1: return random_scaled(list, -1, 0);
    default: return random_scaled(list, list->format->least_exponent, list->format->overflow_exponent - 1);
    }
}

void hard_powers(samples *list, size_t count) {
    const format *in = list->format;
    const int edges[] = {in->overflow_exponent, in->least_exponent + in->digits - 1, in->least_exponent - 1};
    for (int i = 0; i < 24; i++) add(list, (sample){{10, i}});
    for (int i = in->least_exponent - 2; i <= in->overflow_exponent; i += i < in->least_exponent + 2 ? 1 : 7)
        add(list, (sample){{2, i}});
    for (size_t i = 0; i < count / 4; i++) {
        add_exact_power(list);
        for (size_t k = 0; k < 3; k++) {
            double base = random_base(list);
            add_power_near(list, base, k ? random_exponent(list) : edges[i % COUNT_OF(edges)]);
        }
    }
}

void like_sizes(samples *list, size_t count) {
    while (count--) {
        int exponent = random_exponent(list), apart = count % 2 ? 2 : list->format->digits + 4;
        double x = random_scaled(list, exponent, exponent);
        add_two(list, x, count % 4 ? random_scaled(list, exponent - apart, exponent + apart) : random_near(list, x));
    }
}

// Half have three whole sides.
void triangles(samples *list, size_t count) {
    like_sizes(list, count / 2);
    for (size_t i = 0; i < count / 2; i++) {
        double m = random_integer(list, list->format->digits / 2 - 1);
        double n = random_integer(list, list->format->digits / 2 - 1);
        int exponent = random_exponent(list);
        add_two(list, ldexp(m * m - n * n, exponent), ldexp(2 * m * n, exponent));
    }
}

void multiples(samples *list, size_t count) {
    like_sizes(list, count / 2);
    for (size_t i = 0; i < count / 2; i++) {
        double y = random_integer(list, list->format->digits);
        y = ldexp(y, random_exponent(list));
        add_two(list, at_or_near(list, y * random_integer(list, list->format->digits) / 2), y);
    }
}

// Results at both ends of the range, where a subnormal must be rounded only once.
void scalings(samples *list, size_t count) {
    const format *in = list->format;
    while (count--) {
        int from = random_exponent(list), to = count % 4 ? in->least_exponent : in->overflow_exponent;
        double x = at_or_near(list, ldexp(1 + (double)random_between(list, 0, 7) / 8, from));
        x = with_any_sign(list, x);
        add(list, (sample){{x, (double)(to - from + random_between(list, -3, count % 2 ? 4 : in->digits))}});
    }
}

// Sums that cancel, and products that are near a tie, which a small addend must decide.
void cancellations(samples *list, size_t count) {
    const format *in = list->format;
    while (count--) {
        double x = count % 2 ? random_scaled(list, -2, 2) : random_integer(list, in->digits / 2 + 3);
        double y = count % 2 ? random_scaled(list, -2, 2) : random_integer(list, in->digits / 2 + 3);
        x = narrow(in, ldexp(x, random_exponent(list) / 2));
        y = narrow(in, ldexp(y, random_exponent(list) / 2));
        double z = count % 2 ? -at_or_near(list, x * y) : x * y * random_scaled(list, -3 * in->digits, in->digits);
        add(list, (sample){{x, y, count % 2 ? z : with_any_sign(list, z)}});
    }
}
