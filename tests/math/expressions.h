// What the expressions of functions.h need, in one precision.
#pragma once

#include "kernels.h"

#include <complex.h>
#include <limits.h>
#include <math.h>

#ifdef SINGLE_PRECISION
typedef float real;
typedef float complex complex_number;
#define F(name) (name##f)
#define IN_PRECISION(name) name##_in_float
enum { LEAST_EXPONENT = -149 };
#else
typedef double real;
typedef double complex complex_number;
#define F(name) (name)
#define IN_PRECISION(name) name##_in_double
enum { LEAST_EXPONENT = -1074 };
#endif

#define INLINE static inline __attribute__((always_inline))

#define ARGUMENT(row) ((const real *)in)[(row) * hd_global_size(0) + hd_global_id(0)]
#define RESULT(row) ((real *)out)[(row) * hd_global_size(0) + hd_global_id(0)]

INLINE real within_long(real x) { return F(fabs)(x) < 0x1p63F ? x : 0; }

// These saturate, and take NaN for 0.
INLINE int as_int(real x) {
    int beyond = x > 0 ? INT_MAX : INT_MIN;
    return F(fabs)(x) >= 0x1p31F ? beyond : (int)(isnan(x) ? 0 : x);
}

INLINE long as_long(real x) {
    long beyond = x > 0 ? LONG_MAX : LONG_MIN;
    return F(fabs)(x) >= 0x1p63F ? beyond : (long)(isnan(x) ? 0 : x);
}

INLINE real sincos_part(real x, bool second) {
    real sine, cosine;
    F(sincos)(x, &sine, &cosine);
    return second ? cosine : sine;
}

INLINE real modf_part(real x, bool second) {
    real integer, fraction = F(modf)(x, &integer);
    return second ? integer : fraction;
}

// C leaves the exponent open where x is not finite.
INLINE real frexp_part(real x, bool second) {
    int exponent;
    real fraction = F(frexp)(x, &exponent);
    return second ? (real)(isfinite(x) ? exponent : 0) : fraction;
}

// C promises three bits of the quotient, and its sign.
INLINE real remquo_part(real x, real y, bool second) {
    int quotient;
    real rest = F(remquo)(x, y, &quotient);
    return second ? (real)(isnan(rest) ? 0 : quotient % 8) : rest;
}

INLINE int classify_and_compare(real x, real y) { return CLASSIFY_AND_COMPARE(x, y); }

INLINE real newtons_root(real square, real root) {
    for (int i = 0; i < 20 && root * root != square; i++) root = (root + square / root) / 2;
    return root;
}

#define STORE_COMPLEX(name, expression)      \
    {                                        \
        complex_number value = (expression); \
        RESULT(row++) = __real__ value;      \
        RESULT(row++) = __imag__ value;      \
    }
