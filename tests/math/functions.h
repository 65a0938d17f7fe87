// The tables that the math tests are made from. Expressions are in x, y, z and w, and F(f) is f or its float twin.
#pragma once

// X(name, arity, expression, reference, bound, low, high, hard cases). A function with two results has two rows.
// The error must be under `bound` ULP; ROUNDED asks for the correctly rounded result. Many samples lie from low to
// high.
// clang-format off
#define REAL_FUNCTIONS(X)                                                                                           \
    X(exp,             1, F(exp)(x),                    mpfr_exp,            1,        -750,  750, NULL)            \
    X(exp2,            1, F(exp2)(x),                   mpfr_exp2,           1,       -1080, 1080, integers)        \
    X(exp10,           1, F(exp10)(x),                  mpfr_exp10,          1,        -330,  330, integers)        \
    X(expm1,           1, F(expm1)(x),                  mpfr_expm1,          1,         -40,   90, NULL)            \
    X(log,             1, F(log)(x),                    mpfr_log,            1,           0,    4, NULL)            \
    X(log2,            1, F(log2)(x),                   mpfr_log2,           1,           0,    4, NULL)            \
    X(log10,           1, F(log10)(x),                  mpfr_log10,          1,           0,   12, powers_of_ten)   \
    X(log1p,           1, F(log1p)(x),                  mpfr_log1p,          1,          -1,    3, NULL)            \
    X(pow,             2, F(pow)(x, y),                 mpfr_pow,            1,           0,   30, hard_powers)     \
    X(sin,             1, F(sin)(x),                    mpfr_sin,            1,        -100,  100, right_angles)    \
    X(cos,             1, F(cos)(x),                    mpfr_cos,            1,        -100,  100, right_angles)    \
    X(tan,             1, F(tan)(x),                    mpfr_tan,            1,        -100,  100, right_angles)    \
    X(sincos_sine,     1, sincos_part(x, 0),            mpfr_sin,            1,        -100,  100, right_angles)    \
    X(sincos_cosine,   1, sincos_part(x, 1),            mpfr_cos,            1,        -100,  100, right_angles)    \
    X(sinpi,           1, F(sinpi)(x),                  mpfr_sinpi,          1,          -8,    8, halves)          \
    X(cospi,           1, F(cospi)(x),                  mpfr_cospi,          1,          -8,    8, halves)          \
    X(asin,            1, F(asin)(x),                   mpfr_asin,           1,          -1,    1, NULL)            \
    X(acos,            1, F(acos)(x),                   mpfr_acos,           1,          -1,    1, NULL)            \
    X(atan,            1, F(atan)(x),                   mpfr_atan,           1,          -8,    8, NULL)            \
    X(atan2,           2, F(atan2)(x, y),               mpfr_atan2,          1,          -8,    8, like_sizes)      \
    X(sinh,            1, F(sinh)(x),                   mpfr_sinh,           1,        -720,  720, NULL)            \
    X(cosh,            1, F(cosh)(x),                   mpfr_cosh,           1,        -720,  720, NULL)            \
    X(tanh,            1, F(tanh)(x),                   mpfr_tanh,           1,         -20,   20, NULL)            \
    X(asinh,           1, F(asinh)(x),                  mpfr_asinh,          1,          -8,    8, NULL)            \
    X(acosh,           1, F(acosh)(x),                  mpfr_acosh,          1,           1,    8, NULL)            \
    X(atanh,           1, F(atanh)(x),                  mpfr_atanh,          1,          -1,    1, NULL)            \
    X(rsqrt,           1, F(rsqrt)(x),                  exact_rsqrt,         1,           0,    4, NULL)            \
    X(cbrt,            1, F(cbrt)(x),                   mpfr_cbrt,           1,          -8,    8, cubes)           \
    X(hypot,           2, F(hypot)(x, y),               mpfr_hypot,          1,          -8,    8, triangles)       \
    X(erf,             1, F(erf)(x),                    mpfr_erf,            1,          -6,    6, NULL)            \
    X(erfc,            1, F(erfc)(x),                   mpfr_erfc,           1,          -6,   28, NULL)            \
    X(tgamma,          1, F(tgamma)(x),                 mpfr_gamma,          1,        -190,  175, integers)        \
    X(lgamma,          1, F(lgamma)(x),                 exact_lgamma,        1,         -40,   40, integers)        \
    X(sqrt,            1, F(sqrt)(x),                   mpfr_sqrt,           ROUNDED,     0,    4, NULL)            \
    X(fma,             3, F(fma)(x, y, z),              mpfr_fma,            ROUNDED,    -8,    8, cancellations)   \
    X(fdim,            2, F(fdim)(x, y),                mpfr_dim,            ROUNDED,    -8,    8, like_sizes)      \
    X(ldexp,           2, F(ldexp)(x, as_int(y)),       exact_ldexp,         ROUNDED,  -300,  300, scalings)        \
    X(scalbn,          2, F(scalbn)(x, as_int(y)),      exact_ldexp,         ROUNDED,  -300,  300, scalings)        \
    X(scalbln,         2, F(scalbln)(x, as_long(y)),    exact_ldexp,         ROUNDED,  -300,  300, scalings)        \
    X(fmod,            2, F(fmod)(x, y),                mpfr_fmod,           ROUNDED,  -100,  100, multiples)       \
    X(remainder,       2, F(remainder)(x, y),           mpfr_remainder,      ROUNDED,  -100,  100, multiples)       \
    X(remquo,          2, remquo_part(x, y, 0),         mpfr_remainder,      ROUNDED,  -100,  100, multiples)       \
    X(remquo_quotient, 2, remquo_part(x, y, 1),         exact_quotient,      ROUNDED,  -100,  100, multiples)       \
    X(floor,           1, F(floor)(x),                  mpfr_rint_floor,     ROUNDED,    -8,    8, halves)          \
    X(ceil,            1, F(ceil)(x),                   mpfr_rint_ceil,      ROUNDED,    -8,    8, halves)          \
    X(trunc,           1, F(trunc)(x),                  mpfr_rint_trunc,     ROUNDED,    -8,    8, halves)          \
    X(round,           1, F(round)(x),                  mpfr_rint_round,     ROUNDED,    -8,    8, halves)          \
    X(roundeven,       1, F(roundeven)(x),              mpfr_rint_roundeven, ROUNDED,    -8,    8, halves)          \
    X(rint,            1, F(rint)(x),                   mpfr_rint_roundeven, ROUNDED,    -8,    8, halves)          \
    X(nearbyint,       1, F(nearbyint)(x),              mpfr_rint_roundeven, ROUNDED,    -8,    8, halves)          \
    X(lround,          1, F(lround)(within_long(x)),    exact_lround,        ROUNDED,    -8,    8, halves)          \
    X(llround,         1, F(llround)(within_long(x)),   exact_lround,        ROUNDED,    -8,    8, halves)          \
    X(lrint,           1, F(lrint)(within_long(x)),     exact_lrint,         ROUNDED,    -8,    8, halves)          \
    X(llrint,          1, F(llrint)(within_long(x)),    exact_lrint,         ROUNDED,    -8,    8, halves)          \
    X(fabs,            1, F(fabs)(x),                   mpfr_abs,            ROUNDED,    -8,    8, NULL)            \
    X(copysign,        2, F(copysign)(x, y),            mpfr_copysign,       ROUNDED,    -8,    8, NULL)            \
    X(frexp,           1, frexp_part(x, 0),             exact_frexp,         ROUNDED,    -8,    8, NULL)            \
    X(frexp_exponent,  1, frexp_part(x, 1),             exact_exponent,      ROUNDED,    -8,    8, NULL)            \
    X(modf,            1, modf_part(x, 0),              exact_modf,          ROUNDED,    -8,    8, halves)          \
    X(modf_integer,    1, modf_part(x, 1),              mpfr_rint_trunc,     ROUNDED,    -8,    8, halves)          \
    X(ilogb,           1, F(ilogb)(x),                  exact_ilogb,         ROUNDED,    -8,    8, NULL)            \
    X(logb,            1, F(logb)(x),                   exact_logb,          ROUNDED,    -8,    8, NULL)            \
    X(nextafter,       2, F(nextafter)(x, y),           exact_nextafter,     ROUNDED,    -8,    8, like_sizes)      \
    X(nan,             1, x < 0 ? F(nan)("") : x,       exact_nan,           ROUNDED,    -8,    8, NULL)            \
    X(fmin,            2, F(fmin)(x, y),                mpfr_min,            ROUNDED,    -8,    8, like_sizes)      \
    X(fmax,            2, F(fmax)(x, y),                mpfr_max,            ROUNDED,    -8,    8, like_sizes)      \
    X(macros,          2, classify_and_compare(x, y),   exact_macros,        ROUNDED,    -8,    8, like_sizes)

// X(name, expression), where u is x + iy and v is z + iw.
#define COMPLEX_FUNCTIONS(X)                                                                                        \
    X(cabs, F(cabs)(u))     X(carg, F(carg)(u))     X(creal, F(creal)(u))   X(cimag, F(cimag)(u))                   \
    X(conj, F(conj)(u))     X(cproj, F(cproj)(u))   X(csqrt, F(csqrt)(u))                                           \
    X(cexp, F(cexp)(u))     X(clog, F(clog)(u))     X(cpow, F(cpow)(u, v))                                          \
    X(csin, F(csin)(u))     X(ccos, F(ccos)(u))     X(ctan, F(ctan)(u))                                             \
    X(casin, F(casin)(u))   X(cacos, F(cacos)(u))   X(catan, F(catan)(u))                                           \
    X(csinh, F(csinh)(u))   X(ccosh, F(ccosh)(u))   X(ctanh, F(ctanh)(u))                                           \
    X(casinh, F(casinh)(u)) X(cacosh, F(cacosh)(u)) X(catanh, F(catanh)(u))                                         \
    X(complex_product, u * v) X(complex_quotient, u / v)

// The same, for <tgmath.h>.
#define GENERIC_CALLS(X)                                                                                            \
    X(generic_real, sin(x) + erf(y))      X(generic_mixed, pow(fabs(x), 3))   X(generic_three, fma(x, y, z))        \
    X(generic_complex, exp(u) + sqrt(v))  X(generic_power, pow(u, y))         X(generic_parts, fabs(u) + carg(v))

// X(name, expression): what a user's own code does, and a compiler or a driver may be tempted to do loosely.
#define USER_EXPRESSIONS(X)                                                                                         \
    X(quotient,          x / y)                                                                                     \
    X(reciprocal,        1 / x)                                                                                     \
    X(by_constants,      x / 3 + y / 10 + z / 8)                                                                    \
    X(shared_divisor,    x / w + y / w + z / w)                                                                     \
    X(reciprocal_root,   1 / F(sqrt)(x))                                                                            \
    X(normalized,        x / F(sqrt)(x * x + y * y))                                                                \
    X(unfused,           x * y + z)                                                                                 \
    X(determinant,       x * w - y * z)                                                                             \
    X(rounding_error,    (x + y) - x - y)                                                                           \
    X(with_zeros,        (x + 0) * (0 - y) * (z - z + 1))                                                           \
    X(subnormal,         x * F(ldexp)(1, LEAST_EXPONENT + 9) / y + F(ldexp)(3, LEAST_EXPONENT))                     \
    X(folded,            x * (F(sin)(1) / 3 + F(log1p)((real)0.375)) + F(pow)(3, 0.125F) * F(sqrt)(2))                   \
    X(inverses,          F(log)(F(exp)(x)) + F(pow)(F(sqrt)(y), 2))                                                 \
    X(conversions,       (float)x + (real)as_long(y) / 7 + (real)(unsigned long)as_long(z))                         \
    X(sigmoid,           1 / (1 + F(exp)(-x)))                                                                      \
    X(iteration,         newtons_root(x, y))                                                                        \
    X(random_bits,       (real)(hd_random_bits(&generator) >> 8))                                                   \
    X(random_uniform,    F(hd_random_uniform)(&generator))                                                          \
    X(random_normal,     F(hd_random_normal)(&generator))                                                           \
    X(random_spare,      F(hd_random_normal)(&generator))

// X(x, y, z), for calls with constants. Compilers know shortcuts for some, and the host's library errs on others.
#define CONSTANT_ARGUMENTS(X)                                                                                       \
    X(0.3F, 2, 0.1F)     X(2, 0.7F, -1.4F)     X(10, -1, 33)                                                        \
    X(-0.0F, 0.5F, 0)    X(1e22F, -0.5F, 1)    X(-5.7F, 3, 1e-40F)
// clang-format on

// Each macro's answer is a digit.
#define CLASSIFY_AND_COMPARE(x, y)                                                                                 \
    (!!isnan(x) + 2 * !!isinf(x) + 4 * !!isfinite(x) + 8 * !!isnormal(x) + 16 * !!signbit(x) + 32 * isless(x, y) + \
     64 * islessequal(x, y) + 128 * isgreater(x, y) + 256 * isgreaterequal(x, y) + 512 * islessgreater(x, y) +     \
     1024 * isunordered(x, y) + 2048 * fpclassify(x))

#define PLUS_ONE(...) +1
enum {
    REAL_COUNT = 0 REAL_FUNCTIONS(PLUS_ONE),
    COMPLEX_COUNT = 0 COMPLEX_FUNCTIONS(PLUS_ONE),
    GENERIC_COUNT = 0 GENERIC_CALLS(PLUS_ONE),
    USER_COUNT = 0 USER_EXPRESSIONS(PLUS_ONE),
    CONSTANT_COUNT = 0 CONSTANT_ARGUMENTS(PLUS_ONE),
};
