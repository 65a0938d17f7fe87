// Conversions, and the maps of one operand that take a few instructions.
#include "array/kernels/element.h"
#include "array/kernels/map.h"

// clang-format off
#if IS_BOOL
#define MAPS(X) X(BITWISE_INVERT, UNARY, element, !a)
#elif IS_SIGNED
#define MAPS(X)                                                \
    X(ABS, UNARY, element, a < 0 ? -(wrapping)a : (wrapping)a) \
    X(BITWISE_INVERT, UNARY, element, ~a)                      \
    X(NEGATIVE, UNARY, element, -(wrapping)a)                  \
    X(SIGN, UNARY, element, (a > 0) - (a < 0))                 \
    X(SQUARE, UNARY, element, times(a, a))
#elif IS_UNSIGNED
#define MAPS(X) X(SIGN, UNARY, element, a != 0)
#elif IS_FLOAT
#define MAPS(X)                                                      \
    X(ABS, UNARY, element, MATH(fabs)(a))                            \
    X(CEIL, UNARY, element, MATH(ceil)(a))                           \
    X(FLOOR, UNARY, element, MATH(floor)(a))                         \
    X(ISFINITE, UNARY, uint8_t, isfinite(a) != 0)                    \
    X(ISINF, UNARY, uint8_t, MATH(fabs)(a) == INFINITY)              \
    X(ISNAN, UNARY, uint8_t, is_nan(a))                              \
    X(NEGATIVE, UNARY, element, -a)                                  \
    X(RECIPROCAL, UNARY, element, 1 / a)                             \
    X(ROUND, UNARY, element, MATH(rint)(a))                          \
    X(SIGN, UNARY, element, is_nan(a) ? a : (real)((a > 0) - (a < 0))) \
    X(SIGNBIT, UNARY, uint8_t, signbit(a) != 0)                      \
    X(SQRT, UNARY, element, MATH(sqrt)(a))                           \
    X(SQUARE, UNARY, element, a * a)                                 \
    X(TRUNC, UNARY, element, MATH(trunc)(a))
#else
#define MAPS(X)                                                                           \
    X(CONJ, UNARY, element, complex_of(__real__ a, -__imag__ a))                          \
    X(ISFINITE, UNARY, uint8_t, isfinite(__real__ a) && isfinite(__imag__ a))             \
    X(ISINF, UNARY, uint8_t, isinf(__real__ a) || isinf(__imag__ a))                      \
    X(ISNAN, UNARY, uint8_t, is_nan(a))                                                   \
    X(NEGATIVE, UNARY, element, -a)                                                       \
    X(ROUND, UNARY, element, complex_of(MATH(rint)(__real__ a), MATH(rint)(__imag__ a))) \
    X(SQUARE, UNARY, element, times(a, a))
#endif
// clang-format on

MAP_TABLE(hd_unary_, MAPS);

// C leaves a conversion undefined where the value does not fit. These give what NumPy does on x86-64, on every device.
#if IS_FLOAT
INLINE int32_t to_32(real a) { return MATH(fabs)(a) < (real)0x1p31 ? (int32_t)a : INT32_MIN; }
INLINE int64_t to_64(real a) { return MATH(fabs)(a) < (real)0x1p63 ? (int64_t)a : INT64_MIN; }
INLINE uint64_t to_unsigned(real a) { return a >= 0 && a < (real)0x1p64 ? (uint64_t)a : (uint64_t)to_64(a); }
#endif

// The host takes a signed result's kernel where an unsigned one has none.
// clang-format off
#define TO_BOOL_AND_COMPLEX(X) X(BOOL, uint8_t, a != 0) X(COMPLEX64, float _Complex, a) X(COMPLEX128, double _Complex, a)
#define TO_FLOATS(X) X(FLOAT32, float, a) X(FLOAT64, double, a)
#if IS_COMPLEX
#define CASTS(X) TO_BOOL_AND_COMPLEX(X)
#elif IS_FLOAT
#define CASTS(X)                                                                                  \
    TO_BOOL_AND_COMPLEX(X) TO_FLOATS(X) X(INT8, int8_t, to_32(a)) X(INT16, int16_t, to_32(a))     \
    X(INT32, int32_t, to_32(a)) X(INT64, int64_t, to_64(a)) X(UINT32, uint32_t, to_64(a))         \
    X(UINT64, uint64_t, to_unsigned(a))
#else
#define CASTS(X) \
    TO_BOOL_AND_COMPLEX(X) TO_FLOATS(X) X(INT8, int8_t, a) X(INT16, int16_t, a) X(INT32, int32_t, a) X(INT64, int64_t, a)
#endif
// clang-format on

#define DEFINE_CAST(dtype, ...) DEFINE_UNARY(to_##dtype##_from, __VA_ARGS__)
#define LIST_CAST(dtype, ...) [HD_##dtype] = {{KERNEL(to_##dtype##_from)}},
CASTS(DEFINE_CAST)
const cast_table OF_DTYPE(hd_casts_) = {CASTS(LIST_CAST)};
