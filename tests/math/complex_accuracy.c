// Each complex function against MPC, and against Annex G for the special values.
#include "complex_check.h"

#include <math.h>
#include <mpc.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDE_DIGITS = 64, MOST_SHOWN = 5 };

#define REFERENCE(name) static int name(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding)

#define REAL_VALUED(name, call)                         \
    REFERENCE(name) {                                   \
        mpc_set_ui(result, 0, rounding);                \
        return call(mpc_realref(result), z, MPFR_RNDN); \
    }
REAL_VALUED(exact_abs, mpc_abs)
REAL_VALUED(exact_arg, mpc_arg)
REAL_VALUED(exact_real, mpc_real)
REAL_VALUED(exact_imag, mpc_imag)

// MPC's time grows with the real part, and no double tells a larger one from this.
REFERENCE(exact_tanh) {
    const double enough = 400, x = mpfr_get_d(mpc_realref(z), MPFR_RNDN);
    mpc_set(result, z, rounding);
    if (fabs(x) > enough) mpfr_set_d(mpc_realref(result), copysign(enough, x), MPFR_RNDN);
    return mpc_tanh(result, result, rounding);
}

REFERENCE(exact_tan) {
    mpc_mul_i(result, z, 1, rounding);
    exact_tanh(result, result, rounding);
    return mpc_mul_i(result, result, -1, rounding);
}

static wide as_wide(mpc_srcptr z) {
    return __builtin_complex(mpfr_get_ld(mpc_realref(z), MPFR_RNDN), mpfr_get_ld(mpc_imagref(z), MPFR_RNDN));
}

static long double unit_at(const format *in, long double size) {
    int exponent = size == 0 ? in->least_exponent : ilogbl(size) + 1 - in->digits;
    if (exponent > in->overflow_exponent - in->digits) exponent = in->overflow_exponent - in->digits;
    return ldexpl(1, exponent < in->least_exponent ? in->least_exponent : exponent);
}

// Infinity stands for the first power of two that is too large. A wrong sign is an infinite error, even in a zero.
static double error_of_part(const format *in, double result, long double value) {
    if (isnan(result) || isnan(value)) return isnan(result) && isnan(value) ? 0 : INFINITY;
    if (!signbit(result) != !signbit(value) || (isinf(value) && !isinf(result))) return INFINITY;
    if (value == 0) return result == 0 ? 0 : INFINITY;
    long double end = ldexpl(1, in->overflow_exponent), size = fminl(fabsl(value), end);
    return (double)(fabsl(fminl(fabs(result), end) - size) / unit_at(in, size));
}

static double error_of_parts(const format *in, double complex result, wide value) {
    return fmax(error_of_part(in, creal(result), creall(value)), error_of_part(in, cimag(result), cimagl(value)));
}

// Of the worse part, in ULP of the modulus. That must not be near overflow.
static double error_of_whole(const format *in, double complex result, wide value) {
    long double across = fabsl(creal(result) - creall(value)), up = fabsl(cimag(result) - cimagl(value));
    return isnan(across + up) ? INFINITY : (double)(fmaxl(across, up) / unit_at(in, cabsl(value)));
}

static bool is_finite(wide z) { return isfinite(creall(z)) && isfinite(cimagl(z)); }
static bool is_in_range(const format *in, wide z) { return cabsl(z) < ldexpl(0.999L, in->overflow_exponent); }

typedef struct {
    const format *format;
    double complex z, w, result;
} call;

typedef struct {
    wide value;
    double error, allowance; // the allowance is what the bound grows by at this argument
} verdict;

typedef struct complex_function {
    const char *name;
    verdict (*judge)(const struct complex_function *f, call made);
    int (*reference)(mpc_ptr result, mpc_srcptr z, mpc_rnd_t rounding);
    double bound;
} complex_function;

// A special value must be the nearest number.
static verdict by_parts(const complex_function *f, call made) {
    wide value;
    if (find_special_value(f->name, made.z, made.result, &value)) {
        double error = error_of_parts(made.format, made.result, value);
        return (verdict){value, error <= ROUNDED ? error : INFINITY, 0};
    }
    mpc_t z, exact;
    mpc_init2(z, made.format->digits), mpc_init2(exact, WIDE_DIGITS);
    mpc_set_d_d(z, creal(made.z), cimag(made.z), MPC_RNDNN);
    if (isnan(cimag(made.z))) mpfr_setsign(mpc_imagref(z), mpc_imagref(z), false, MPFR_RNDN);
    f->reference(exact, z, MPC_RNDNN);
    value = as_wide(exact);
    mpc_clear(z), mpc_clear(exact);
    return (verdict){value, error_of_parts(made.format, made.result, value), 0};
}

// a c + b d, accurate however much cancels.
static long double dot(double a, double b, double c, double d) {
    long double product = (long double)b * d;
    return fmal(a, c, product) - fmal(-b, d, product);
}

// The conformance suite has the infinities of products and quotients.
static verdict as_product(const complex_function *f, call made) {
    (void)f;
    double a = creal(made.z), b = cimag(made.z), c = creal(made.w), d = cimag(made.w);
    wide value = __builtin_complex(dot(a, -b, c, d), dot(a, b, d, c));
    return (verdict){value, is_in_range(made.format, value) ? error_of_whole(made.format, made.result, value) : 0, 0};
}

static verdict as_quotient(const complex_function *f, call made) {
    (void)f;
    if (!is_finite(made.z) || !is_finite(made.w) || made.w == 0) return (verdict){0};
    double a = creal(made.z), b = cimag(made.z), c = creal(made.w), d = cimag(made.w);
    wide value = __builtin_complex(dot(a, b, c, d) / dot(c, d, c, d), dot(b, -a, c, d) / dot(c, d, c, d));
    return (verdict){value, error_of_parts(made.format, made.result, value), 0};
}

// Annex G leaves these open, and docs/math.md does not.
static verdict as_limit_of_power(call made) {
    if (made.w == 0 || made.z == 1) return (verdict){1, made.result == 1 ? 0 : INFINITY, 0};
    bool is_unbounded = isinf(cabs(made.z)) && !is_finite(made.z);
    if ((made.z != 0 && !is_unbounded) || !is_finite(made.w) || creal(made.w) == 0) return (verdict){0};
    if (is_unbounded == (creal(made.w) < 0)) return (verdict){0, made.result == 0 ? 0 : INFINITY, 0};
    return (verdict){INFINITY, isinf(creal(made.result)) || isinf(cimag(made.result)) ? 0 : INFINITY, 0};
}

// The error grows with |w log z|, until no digit is left.
static verdict as_power(const complex_function *f, call made) {
    (void)f;
    const format *in = made.format;
    if (made.z == 0 || made.z == 1 || made.w == 0 || !is_finite(made.z) || !is_finite(made.w))
        return as_limit_of_power(made);
    mpc_t power, w;
    mpc_init2(power, 2L * WIDE_DIGITS), mpc_init2(w, in->digits);
    mpc_set_d_d(power, creal(made.z), cimag(made.z), MPC_RNDNN);
    mpc_set_d_d(w, creal(made.w), cimag(made.w), MPC_RNDNN);
    mpc_log(power, power, MPC_RNDNN), mpc_mul(power, power, w, MPC_RNDNN);
    long double size = cabsl(as_wide(power));
    verdict found = {.allowance = (double)size / 32};
    if (size < ldexp(1, in->digits)) {
        mpc_exp(power, power, MPC_RNDNN);
        found.value = as_wide(power);
        if (is_in_range(in, found.value * (1 + ldexpl(size, -in->digits))))
            found.error = error_of_whole(in, made.result, found.value);
        else if (!is_in_range(in, found.value / 2) && !isinf(creal(made.result)) && !isinf(cimag(made.result)))
            found.error = INFINITY;
    }
    mpc_clear(power), mpc_clear(w);
    return found;
}

// The bounds of docs/math.md, in ULP.
// clang-format off
static const complex_function complex_functions[COMPLEX_COUNT] = {
    {"cabs",             by_parts,    exact_abs,  1},
    {"carg",             by_parts,    exact_arg,  1},
    {"creal",            by_parts,    exact_real, 0},
    {"cimag",            by_parts,    exact_imag, 0},
    {"conj",             by_parts,    mpc_conj,   0},
    {"cproj",            by_parts,    mpc_proj,   0},
    {"csqrt",            by_parts,    mpc_sqrt,   3},
    {"cexp",             by_parts,    mpc_exp,    3},
    {"clog",             by_parts,    mpc_log,    2},
    {"cpow",             as_power,    NULL,       3},
    {"csin",             by_parts,    mpc_sin,    3},
    {"ccos",             by_parts,    mpc_cos,    3},
    {"ctan",             by_parts,    exact_tan,  4},
    {"casin",            by_parts,    mpc_asin,   4},
    {"cacos",            by_parts,    mpc_acos,   4},
    {"catan",            by_parts,    mpc_atan,   4},
    {"csinh",            by_parts,    mpc_sinh,   3},
    {"ccosh",            by_parts,    mpc_cosh,   3},
    {"ctanh",            by_parts,    exact_tanh, 4},
    {"casinh",           by_parts,    mpc_asinh,  4},
    {"cacosh",           by_parts,    mpc_acosh,  4},
    {"catanh",           by_parts,    mpc_atanh,  4},
    {"complex_product",  as_product,  NULL,       3},
    {"complex_quotient", as_quotient, NULL,       5},
};
// clang-format on

// `results` has a row of real parts, and one of imaginary parts.
static bool check(const complex_function *f, const samples *list, const double *results) {
    const format *in = list->format;
    int arity = f->reference ? 2 : 4;
    size_t worst_at = 0, wrong = 0;
    double worst = 0;
    for (size_t i = 0; i < list->count; i++) {
        const double *at = list->items[i].at;
        call made = {in, __builtin_complex(at[0], at[1]), __builtin_complex(at[2], at[3]),
                     __builtin_complex(results[i], results[list->count + i])};
        verdict found = f->judge(f, made);
        double error = found.error - found.allowance;
        if (error > worst) worst = error, worst_at = i;
        if (error <= f->bound || wrong++ >= MOST_SHOWN) continue;
        printf("WRONG: %s in %s at ", f->name, in->name);
        print_arguments(list->items[i], arity);
        printf(" is %a%+ai, not %La%+Lai: %.3g ULP\n", creal(made.result), cimag(made.result), creall(found.value),
               cimagl(found.value), found.error);
    }
    printf("%-16s %-6s %9zu %7zu %9.4f  ", f->name, in->name, list->count, wrong, worst);
    if (worst > 0) print_arguments(list->items[worst_at], arity);
    puts("");
    return !wrong;
}

const function complex_family = {
    .arity = 4, .kernels = BOTH(complex_functions), .low = -20, .high = 20, .hard_cases = complex_cases};

bool check_complex(size_t count) {
    bool passed = true, is_any_chosen = false;
    for (size_t i = 0; i < COMPLEX_COUNT; i++) is_any_chosen |= is_chosen(complex_names[i]);
    if (!is_any_chosen) give_up("this command takes only complex functions; use 'accuracy' for a real one");
    printf("%-16s %-6s %9s %7s %9s  %s\n", "function", "type", "samples", "wrong", "worst ULP", "at");
    for (const format *in = formats; in < formats + PRECISION_COUNT; in++) {
        samples list = samples_for(&complex_family, in, count, 0);
        double *results = evaluate(complex_family.kernels[in->precision], &list, 2L * COMPLEX_COUNT);
        for (size_t i = 0; i < COMPLEX_COUNT; i++) {
            if (strcmp(complex_functions[i].name, complex_names[i]) != 0)
                give_up("the complex bounds must be in the order of COMPLEX_FUNCTIONS");
            if (is_chosen(complex_names[i]))
                passed &= check(&complex_functions[i], &list, results + 2 * i * list.count);
        }
        free(results);
        free(list.items);
    }
    return passed;
}
