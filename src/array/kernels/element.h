// The dtype that a file is being compiled for, which -DDTYPE=float32 or the like names.
#pragma once

#include "array/kernels/tables.h"

#include <complex.h>
#include <math.h>

#define INLINE static inline __attribute__((always_inline, unused))
#define UNROLLED _Pragma("unroll")

#define JOIN(a, b) JOIN_AS_THEY_ARE(a, b)
#define JOIN_AS_THEY_ARE(a, b) a##b
#define OF_DTYPE(prefix) JOIN(prefix, DTYPE)
#define KERNEL(name) OF_DTYPE(hd_array_##name##_)

// A kind, times 100, and the bits of a real part.
#define CODE_bool8 108
#define CODE_int8 208
#define CODE_int16 216
#define CODE_int32 232
#define CODE_int64 264
#define CODE_uint8 308
#define CODE_uint16 316
#define CODE_uint32 332
#define CODE_uint64 364
#define CODE_float32 432
#define CODE_float64 464
#define CODE_complex64 532
#define CODE_complex128 564

#define BITS (OF_DTYPE(CODE_) % 100)
#define IS_BOOL (OF_DTYPE(CODE_) / 100 == 1)
#define IS_SIGNED (OF_DTYPE(CODE_) / 100 == 2)
#define IS_UNSIGNED (OF_DTYPE(CODE_) / 100 == 3)
#define IS_FLOAT (OF_DTYPE(CODE_) / 100 == 4)
#define IS_COMPLEX (OF_DTYPE(CODE_) / 100 == 5)
#define IS_INEXACT (IS_FLOAT || IS_COMPLEX)

#if IS_INEXACT && BITS == 32
typedef float real;
#define MATH(name) name##f
#elif IS_INEXACT
typedef double real;
#define MATH(name) name
#endif

#if IS_COMPLEX && BITS == 32
typedef float _Complex element;
#elif IS_COMPLEX
typedef double _Complex element;
#elif IS_FLOAT
typedef real element;
#elif IS_BOOL
typedef uint8_t element;
#else
typedef JOIN(DTYPE, _t) element;
#endif

// Integers are computed in this, where they wrap.
#if IS_INEXACT
typedef element wrapping;
#elif BITS == 64
typedef uint64_t wrapping;
#else
typedef uint32_t wrapping;
#endif

#if IS_COMPLEX
INLINE element complex_of(real x, real y) { return __builtin_complex(x, y); }
INLINE bool is_nan(element z) { return isnan(__real__ z) | isnan(__imag__ z); }

// NumPy's formula. C's would test each product for infinities.
INLINE element times(element z, element w) {
    return complex_of(__real__ z * __real__ w - __imag__ z * __imag__ w,
                      __real__ z * __imag__ w + __imag__ z * __real__ w);
}
#else
#if IS_FLOAT
INLINE bool is_nan(element a) { return isnan(a); }
#else
#define is_nan(a) false
#endif

INLINE element times(element a, element b) { return (element)((wrapping)a * (wrapping)b); }

// NaN wins. Only `b` is tested for it, which keeps that out of a fold's chain of dependencies.
INLINE element least_of(element a, element b) {
    element least = b < a ? b : a;
    return is_nan(b) ? b : least;
}

INLINE element greatest_of(element a, element b) {
    element greatest = b > a ? b : a;
    return is_nan(b) ? b : greatest;
}
#endif

INLINE element plus(element a, element b) {
#if IS_BOOL
    return a | b;
#else
    return (element)((wrapping)a + (wrapping)b);
#endif
}
