// Takes the exponent out of any number, subnormal ones included, and puts any exponent in.
#pragma once

#include "device/math/real.h"

INLINE bool is_finite_and_not_zero(real x) { return magnitude(x) > 0 && is_finite(x); }

// The same digits, moved up if that makes a subnormal number normal.
INLINE real normal_digits(real x) { return magnitude(x) < LEAST_NORMAL ? x * power_of_two(FRACTION_BITS) : x; }

// ⌊log2 |x|⌋, of a finite number other than zero.
INLINE int binary_exponent(real x) {
    int biased = (int)((bits_of(normal_digits(x)) & EXPONENT_MASK) >> FRACTION_BITS);
    return biased - (magnitude(x) < LEAST_NORMAL ? BIAS + FRACTION_BITS : BIAS);
}

INLINE int nearest_normal_exponent(int n) {
    return __builtin_elementwise_min(__builtin_elementwise_max(n, 1 - BIAS), +BIAS);
}

// x 2^n. The largest step comes last: if an earlier one has to round, the result is zero in any case.
INLINE real with_exponent_added(real x, int n) {
    int last = nearest_normal_exponent(n), middle = nearest_normal_exponent(n - last);
    return x * power_of_two(nearest_normal_exponent(n - last - middle)) * power_of_two(middle) * power_of_two(last);
}
