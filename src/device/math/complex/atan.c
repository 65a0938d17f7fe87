// The inverses of tan and tanh. In the first quadrant,
// atanh z = log1p(4x / ((1 - x)² + y²)) / 4 + i atan2(2y, 1 - x² - y²) / 2.
#include "device/math/coefficients/log.h"
#include "device/math/complex/parts.h"

// The squares of numbers from 2^-REACH to 2^REACH, and their inverses, are well within the range.
enum { REACH = (BIAS - FRACTION_BITS) / 2 - 1 };

INLINE bool is_far(real x, real y) { return x > power_of_two(REACH) || y > power_of_two(REACH); }

// Far out it is the real part of 1 / z, and beside the pole it is log(2 / y) / 2.
RARE real extreme_real_part(real x, real y) {
    if (!is_far(x, y)) return (log_of_2.high - NAME(log)(y)) / 2;
    if (has_infinity(x, y) || x == 0) return 0;
    real scale = power_of_two(-common_exponent(x, y)), a = x * scale, b = y * scale;
    pair norm = pair_plus(exact_product(a, a), exact_product(b, b));
    return rounded(pair_over((pair){a, 0}, norm)) * scale;
}

INLINE real real_part_of_atanh(real x, real y) {
    if (UNLIKELY(is_far(x, y) || (x == 1 && y < power_of_two(-REACH)))) return extreme_real_part(x, y);
    pair gap = exact_sum(1, -x), norm = pair_plus(pair_times(gap, gap), exact_product(y, y));
    return x == 0 ? 0 : NAME(log1p)(4 * x / rounded(norm)) / 4;
}

INLINE complex_real complex_atanh(complex_real z) {
    real x = magnitude(real_part(z)), y = magnitude(imaginary_part(z));
    bool is_right_angle = is_far(x, y) && !is_nan(y) && (!is_nan(x) || is_infinite(y));
    real angle = NAME(atan2)(is_right_angle ? 0 : y + y, is_right_angle ? -1 : fused(-y, y, fused(-x, x, 1))) / 2;
    return from_parts(signed_like(real_part_of_atanh(x, y), real_part(z)), signed_like(angle, imaginary_part(z)));
}

complex_real NAME(catanh)(complex_real z) { return complex_atanh(z); }
complex_real NAME(catan)(complex_real z) { return swapped(complex_atanh(swapped(z))); }
