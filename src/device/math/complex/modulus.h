// log |z|, accurate also where |z| is all but 1.
#pragma once

#include "device/math/complex/parts.h"
#include "device/math/log_core.h"

// x² + y². Where the high part is 1, the low part is accurate in itself.
INLINE pair sum_of_squares(real x, real y) {
    pair a = exact_product(x, x), b = exact_product(y, y);
    pair highs = exact_sum(a.high, b.high), lows = exact_sum(a.low, b.low);
    pair rest = exact_sum(highs.low, lows.high), sum = ordered_sum(highs.high, rest.high);
    return (pair){sum.high, (sum.low + rest.low) + lows.low};
}

// Of finite parts, not both zero.
INLINE pair log_of_finite_modulus(real x, real y) {
    int exponent = common_exponent(x, y);
    pair square = sum_of_squares(x * power_of_two(-exponent), y * power_of_two(-exponent));
    factors parts = factors_of(square.high);
    parts.doublings += (real)(2 * exponent);
    pair twice = precise_log(parts);
    twice = ordered_sum(twice.high, twice.low + square.low / square.high);
    return (pair){twice.high / 2, twice.low / 2};
}

INLINE pair log_of_modulus(real x, real y) {
    if (has_infinity(x, y)) return (pair){INFINITE, 0};
    if (is_nan(x) || is_nan(y)) return (pair){NOT_A_NUMBER, 0};
    return x == 0 && y == 0 ? (pair){-INFINITE, 0} : log_of_finite_modulus(x, y);
}
