// The maps that call the math library, for the floating and complex dtypes.
#include "array/kernels/element.h"
#include "array/kernels/map.h"

#if IS_FLOAT
#define FUNCTION(name) MATH(name)

INLINE real log_of_exponentials(real a, real b) {
    if (a == b) return a + (real)M_LN2; // two infinities have no difference
    return greatest_of(a, b) + MATH(log1p)(MATH(exp)(-MATH(fabs)(a - b)));
}

INLINE real floor_remainder(real a, real b) {
    real rest = MATH(fmod)(a, b);
    if (rest == 0) return MATH(copysign)(0, b);
    return (rest < 0) != (b < 0) ? rest + b : rest;
}

// The floor of the true quotient, which `a / b` may round up past. Infinities follow the Array API, and not NumPy.
INLINE real floor_quotient(real a, real b) {
    real rounded = a / b;
    if (!isfinite(rounded) || isinf(b)) return rounded;
    real rest = MATH(fmod)(a, b), whole = (a - rest) / b - (real)(rest != 0 && (rest < 0) != (b < 0));
    real below = MATH(floor)(whole);
    return whole == 0 ? MATH(copysign)(0, rounded) : below + (real)(whole - below > (real)0.5);
}

// clang-format off
#define OWN_MAPS(X)                                           \
    X(ATAN2, BINARY, element, MATH(atan2)(a, b))              \
    X(EXPM1, UNARY, element, MATH(expm1)(a))                  \
    X(FLOOR_DIVIDE, BINARY, element, floor_quotient(a, b))    \
    X(HYPOT, BINARY, element, MATH(hypot)(a, b))              \
    X(LOG10, UNARY, element, MATH(log10)(a))                  \
    X(LOG1P, UNARY, element, MATH(log1p)(a))                  \
    X(LOG2, UNARY, element, MATH(log2)(a))                    \
    X(LOGADDEXP, BINARY, element, log_of_exponentials(a, b))  \
    X(NEXTAFTER, BINARY, element, MATH(nextafter)(a, b))      \
    X(POW, ALSO_SECOND, element, MATH(pow)(a, b))             \
    X(REMAINDER, BINARY, element, floor_remainder(a, b))      \
    X(TANH, UNARY, element, MATH(tanh)(a))
// clang-format on
#else
#define FUNCTION(name) MATH(c##name)

INLINE bool is_near_zero(element z) { return MATH(fabs)(__real__ z) < (real)0.5 && MATH(fabs)(__imag__ z) < (real)0.5; }

INLINE element scaled(element z, real factor) { return complex_of(__real__ z * factor, __imag__ z * factor); }

INLINE element exponential_less_one(element z) {
    if (!is_near_zero(z)) return MATH(cexp)(z) - (real)1;
    real grown = MATH(expm1)(__real__ z) + 0, half_sine = MATH(sin)(__imag__ z / 2), drop = 2 * half_sine * half_sine;
    return complex_of(grown * (1 - drop) - drop, (grown + 1) * MATH(sin)(__imag__ z));
}

INLINE element log_of_one_more(element z) {
    real x = __real__ z, y = __imag__ z;
    if (!is_near_zero(z)) return MATH(clog)(complex_of(1 + x, y));
    return complex_of(MATH(log1p)(x * (2 + x) + y * y) / 2, MATH(atan2)(y, 1 + x));
}

// For an infinite real part, C gives the zero the sign of sin(2y), and the Array API that of y.
INLINE element hyperbolic_tangent(element z) {
    element result = MATH(ctanh)(z);
    return isinf(__real__ z) ? complex_of(__real__ result, MATH(copysign)(0, __imag__ z)) : result;
}

// Scaled first, since the modulus may overflow or be subnormal.
INLINE element direction_of(element z) {
    if (is_nan(z)) return complex_of(NAN, NAN);
    real x = __real__ z, y = __imag__ z, larger = MATH(fmax)(MATH(fabs)(x), MATH(fabs)(y));
    if (larger == 0) return 0;
    x = isinf(x) ? MATH(copysign)(1, x) : x / larger;
    y = isinf(y) ? MATH(copysign)(1, y) : y / larger;
    real modulus = MATH(sqrt)(x * x + y * y);
    return complex_of(x / modulus, y / modulus);
}

// As in NumPy, a small whole exponent takes products, so that 1j ** 2 is exactly -1.
INLINE element complex_power(element base, element exponent) {
    real count = __real__ exponent;
    if (__imag__ exponent != 0 || !(count >= 1 && count < 100) || count != MATH(floor)(count))
        return MATH(cpow)(base, exponent);
    element power = base;
    for (unsigned bits = (unsigned)count - 1; bits; bits >>= 1, base = times(base, base))
        if (bits & 1) power = times(power, base);
    return power;
}

// clang-format off
#define OWN_MAPS(X)                                                   \
    X(ABS, UNARY, real, MATH(cabs)(a))                                \
    X(EXPM1, UNARY, element, exponential_less_one(a))                 \
    X(LOG10, UNARY, element, scaled(MATH(clog)(a), (real)M_LOG10E))   \
    X(LOG1P, UNARY, element, log_of_one_more(a))                      \
    X(LOG2, UNARY, element, scaled(MATH(clog)(a), (real)M_LOG2E))     \
    X(POW, BINARY, element, complex_power(a, b))                      \
    X(RECIPROCAL, UNARY, element, (element)1 / a)                     \
    X(SIGN, UNARY, element, direction_of(a))                          \
    X(SQRT, UNARY, element, MATH(csqrt)(a))                           \
    X(TANH, UNARY, element, hyperbolic_tangent(a))
// clang-format on
#endif

// clang-format off
#define CALL(X, operation, name) X(operation, UNARY, element, FUNCTION(name)(a))
#define MAPS(X)                                                                                                  \
    OWN_MAPS(X) CALL(X, ACOS, acos) CALL(X, ACOSH, acosh) CALL(X, ASIN, asin) CALL(X, ASINH, asinh)              \
    CALL(X, ATAN, atan) CALL(X, ATANH, atanh) CALL(X, COS, cos) CALL(X, COSH, cosh) CALL(X, EXP, exp)            \
    CALL(X, LOG, log) CALL(X, SIN, sin) CALL(X, SINH, sinh) CALL(X, TAN, tan)
// clang-format on

MAP_TABLE(hd_math_, MAPS);
