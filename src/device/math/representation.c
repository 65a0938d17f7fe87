// The functions that take a number apart, or build one. All are exact, or round once.
#include "device/math/exponent.h"

// What the host's <math.h> has in FP_ILOGB0 and FP_ILOGBNAN, and in FP_NAN and its like.
enum { NO_EXPONENT = INT32_MIN };
enum { CLASS_NAN, CLASS_INFINITE, CLASS_ZERO, CLASS_SUBNORMAL, CLASS_NORMAL };

real NAME(frexp)(real x, int *exponent) {
    bool has_exponent = is_finite_and_not_zero(x);
    *exponent = has_exponent ? binary_exponent(x) + 1 : 0;
    return has_exponent ? from_bits((bits_of(normal_digits(x)) & ~EXPONENT_MASK) | bits_of(power_of_two(-1))) : x;
}

int NAME(ilogb)(real x) {
    if (is_finite_and_not_zero(x)) return binary_exponent(x);
    return is_infinite(x) ? INT32_MAX : NO_EXPONENT;
}

real NAME(logb)(real x) {
    if (is_finite_and_not_zero(x)) return (real)binary_exponent(x);
    return x == 0 ? -INFINITE : magnitude(x);
}

RARE real scaled_far(real x, int n) { return with_exponent_added(x, n); }

INLINE real scaled(real x, int n) {
    if (UNLIKELY(n < 1 - BIAS || n > BIAS)) return scaled_far(x, n);
    return x * power_of_two(n);
}

real NAME(ldexp)(real x, int exponent) { return scaled(x, exponent); }
real NAME(scalbn)(real x, int exponent) { return scaled(x, exponent); }

real NAME(scalbln)(real x, long exponent) {
    long enough = 3L * BIAS;
    return scaled(x, (int)__builtin_elementwise_min(__builtin_elementwise_max(exponent, -enough), enough));
}

real NAME(modf)(real x, real *whole) {
    *whole = __builtin_elementwise_trunc(x);
    return with_sign_of(is_infinite(x) ? 0 : x - *whole, x);
}

real NAME(nextafter)(real x, real toward) {
    if (is_nan(x) || is_nan(toward)) return NOT_A_NUMBER;
    if (x == toward) return toward;
    if (x == 0) return with_sign_of(from_bits(1), toward);
    return from_bits((x < toward) == (x > 0) ? bits_of(x) + 1 : bits_of(x) - 1);
}

// Devices do not agree on payloads, so none is made.
real NAME(nan)(__attribute__((unused)) const char *payload) { return NOT_A_NUMBER; }

// What glibc's macros call: fpclassify under -Os, and the other two always.
// NOLINTBEGIN(bugprone-reserved-identifier)
int NAME(__fpclassify)(real x) {
    return __builtin_fpclassify(CLASS_NAN, CLASS_INFINITE, CLASS_NORMAL, CLASS_SUBNORMAL, CLASS_ZERO, x);
}

int NAME(__issignaling)(real x) { return is_nan(x) && !(bits_of(x) >> (FRACTION_BITS - 1) & 1); }
int NAME(__iseqsig)(real x, real y) { return x == y; }
// NOLINTEND(bugprone-reserved-identifier)
