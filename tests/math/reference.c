// The true values, from MPFR, and the measure of error.
#include "check.h"

#include <limits.h>
#include <math.h>

const format formats[] = {{FLOAT, "float", sizeof(float), 24, -149, 128},
                          {DOUBLE, "double", sizeof(double), 53, -1074, 1024}};

enum { SPARE_DIGITS = 40 };

// Arguments have their format's precision.
static bool is_float(mpfr_srcptr x) { return mpfr_get_prec(x) == formats[FLOAT].digits; }
static double value_of(mpfr_srcptr x) { return mpfr_nan_p(x) ? NAN : mpfr_get_d(x, MPFR_RNDN); }

#define UNARY(name) static int name(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t rounding)
#define BINARY(name) static int name(mpfr_ptr result, mpfr_srcptr x, mpfr_srcptr y, mpfr_rnd_t rounding)

// IEEE 754 keeps the sign of a zero, and MPFR does not.
UNARY(exact_rsqrt) { return mpfr_zero_p(x) ? mpfr_ui_div(result, 1, x, rounding) : mpfr_rec_sqrt(result, x, rounding); }

UNARY(exact_lgamma) {
    int sign;
    return mpfr_lgamma(result, &sign, x, rounding);
}

static long to_long(mpfr_srcptr x, mpfr_rnd_t ties) { return fabs(value_of(x)) < 0x1p63 ? mpfr_get_si(x, ties) : 0; }

UNARY(exact_lrint) { return mpfr_set_si(result, to_long(x, MPFR_RNDN), rounding); }

UNARY(exact_lround) {
    mpfr_round(result, x);
    return mpfr_set_si(result, to_long(result, MPFR_RNDN), rounding);
}

UNARY(exact_frexp) {
    mpfr_exp_t exponent;
    return mpfr_frexp(&exponent, result, x, rounding);
}

UNARY(exact_exponent) { return mpfr_set_si(result, mpfr_regular_p(x) ? mpfr_get_exp(x) : 0, rounding); }
UNARY(exact_modf) { return mpfr_frac(result, x, rounding); }
UNARY(exact_nan) { return mpfr_set_d(result, value_of(x) < 0 ? NAN : value_of(x), rounding); }

// These are exact in the host's library too, which also knows what its header promises for ilogb(0).
UNARY(exact_logb) { return mpfr_set_d(result, logb(value_of(x)), rounding); }
UNARY(exact_ilogb) { return mpfr_set_si(result, ilogb(value_of(x)), rounding); }

BINARY(exact_nextafter) {
    double from = value_of(x), to = value_of(y);
    return mpfr_set_d(result, is_float(x) ? nextafterf((float)from, (float)to) : nextafter(from, to), rounding);
}

static int macros_of_floats(float x, float y) { return CLASSIFY_AND_COMPARE(x, y); }
static int macros_of_doubles(double x, double y) { return CLASSIFY_AND_COMPARE(x, y); }

BINARY(exact_macros) {
    double a = value_of(x), b = value_of(y);
    return mpfr_set_si(result, is_float(x) ? macros_of_floats((float)a, (float)b) : macros_of_doubles(a, b), rounding);
}

BINARY(exact_ldexp) {
    double exponent = mpfr_nan_p(y) ? 0 : fmax(-1e5, fmin(value_of(y), 1e5));
    return mpfr_mul_2si(result, x, (long)exponent, rounding);
}

BINARY(exact_quotient) {
    long quotient = 0;
    mpfr_remquo(result, &quotient, x, y, rounding);
    return mpfr_set_si(result, mpfr_nan_p(result) ? 0 : quotient % 8, rounding);
}

#define ARGUMENTS_1 at[0]
#define ARGUMENTS_2 at[0], at[1]
#define ARGUMENTS_3 at[0], at[1], at[2]
#define APPLY(reference, ...) (reference)(__VA_ARGS__)
#define DEFINE(name, arity, expression, reference, ...)                \
    static int true_##name(mpfr_ptr result, mpfr_t at[]) {             \
        return APPLY(reference, result, ARGUMENTS_##arity, MPFR_RNDZ); \
    }
REAL_FUNCTIONS(DEFINE)

#define ROW(name, arity, expression, reference, ...) {#name, arity, BOTH(name), true_##name, __VA_ARGS__},
const function functions[] = {REAL_FUNCTIONS(ROW)};

// An inexact value gets an odd last digit. So it stays in its binade, and is never taken for a tie or a number of the
// format. The caller clears it.
static void compute(mpfr_ptr value, const function *f, const format *in, sample arguments) {
    mpfr_t at[MOST_ARGUMENTS];
    for (int i = 0; i < f->arity; i++) {
        mpfr_init2(at[i], in->digits);
        mpfr_set_d(at[i], arguments.at[i], MPFR_RNDN);
        if (isnan(arguments.at[i])) mpfr_setsign(at[i], at[i], false, MPFR_RNDN);
    }
    mpfr_init2(value, in->digits + SPARE_DIGITS);
    bool is_inexact = f->reference(value, at) != 0;
    if (is_inexact && mpfr_min_prec(value) < mpfr_get_prec(value))
        (mpfr_signbit(value) ? mpfr_nextbelow : mpfr_nextabove)(value);
    for (int i = 0; i < f->arity; i++) mpfr_clear(at[i]);
}

static double to_nearest(mpfr_srcptr value, const format *in) {
    return in->precision == FLOAT ? mpfr_get_flt(value, MPFR_RNDN) : mpfr_get_d(value, MPFR_RNDN);
}

double true_value(const function *f, const format *in, sample arguments) {
    mpfr_t value;
    compute(value, f, in, arguments);
    double rounded = to_nearest(value, in);
    mpfr_clear(value);
    return rounded;
}

// Of two numbers with one sign. Infinity stands for the first power of two that is too large.
static double distance(mpfr_srcptr value, const format *in, double result) {
    long exponent = mpfr_get_exp(value);
    if (exponent > in->overflow_exponent) return isinf(result) ? 0 : INFINITY;
    MPFR_DECL_INIT(difference, 128);
    if (isinf(result))
        mpfr_set_si_2exp(difference, result < 0 ? -1 : 1, in->overflow_exponent, MPFR_RNDN);
    else
        mpfr_set_d(difference, result, MPFR_RNDN);
    // Below a power of two, numbers are twice as dense.
    if (mpfr_min_prec(value) == 1 && mpfr_cmpabs(difference, value) < 0) exponent--;
    long unit = exponent - in->digits < in->least_exponent ? in->least_exponent : exponent - in->digits;
    mpfr_sub(difference, difference, value, MPFR_RNDZ);
    mpfr_mul_2si(difference, difference, -unit, MPFR_RNDZ);
    return fabs(mpfr_get_d(difference, MPFR_RNDZ));
}

static double error_from(mpfr_srcptr value, const function *f, const format *in, double result) {
    bool is_nearest = is_same(result, to_nearest(value, in));
    if (!mpfr_regular_p(value)) return is_nearest ? 0 : INFINITY;
    if (isnan(result) || !signbit(result) != !mpfr_signbit(value)) return INFINITY;
    return f->bound == ROUNDED && !is_nearest ? INFINITY : distance(value, in, result);
}

double error_of(const function *f, const format *in, sample arguments, double result) {
    mpfr_t value;
    compute(value, f, in, arguments);
    double error = error_from(value, f, in, result);
    mpfr_clear(value);
    return error;
}

bool is_allowed(const function *f, double error) { return f->bound == ROUNDED ? error <= ROUNDED : error < f->bound; }
