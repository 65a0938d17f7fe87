#include "device/math/pair.h"

// Between these powers of two, the larger square does not overflow, and its rounding error does not underflow.
enum { LEAST_EXPONENT = (FRACTION_BITS - BIAS) / 2 + 2, GREATEST_EXPONENT = BIAS / 2 };

INLINE pair sum_of_squares(real larger, real smaller) {
    pair square = exact_product(larger, larger), sum = fused_near(smaller, smaller, square.high);
    return (pair){sum.high, sum.low + square.low};
}

RARE real unusual_hypot(real larger, real smaller) {
    if (larger == INFINITE || smaller == INFINITE) return INFINITE;
    const int shift = BIAS * 7 / 8;
    real scale = power_of_two(larger < 1 ? shift : -shift);
    // The root's low part decides whether the result overflows.
    return rounded(pair_root(sum_of_squares(larger * scale, smaller * scale))) / scale;
}

// The root of the rounded sum is within 0.86 ULP, and exact if the result can be.
real NAME(hypot)(real x, real y) {
    real a = magnitude(x), b = magnitude(y);
    real larger = a < b ? b : a, smaller = a < b ? a : b;
    bool is_tiny = (larger < power_of_two(LEAST_EXPONENT)) & (larger != 0);
    if (UNLIKELY(is_tiny | !(larger < power_of_two(GREATEST_EXPONENT)))) return unusual_hypot(larger, smaller);
    return square_root(rounded(sum_of_squares(larger, smaller)));
}
