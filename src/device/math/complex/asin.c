// The inverses of sin, cos, sinh and cosh. With A = (|z + 1| + |z - 1|) / 2, in the first quadrant,
// asin z = atan2(x, √(A² - x²)) + i asinh √(A² - 1).
#include "device/math/complex/modulus.h"

typedef struct {
    real adjacent, height; // √(A² - x²), and the imaginary part's magnitude
} arc;

// Beyond this, 1 is lost beside z². Short of it, z⁴ does not overflow.
INLINE bool is_far(real x, real y) { return x > power_of_two(BIAS / 4 - 1) || y > power_of_two(BIAS / 4 - 1); }

RARE real far_height(real x, real y) {
    pair size = log_of_modulus(x, y);
    return size.high + (size.low + log_of_2.high);
}

// With g = |1 - z²| + |1 - x²|, the two roots are √((g + y²) / 2) and y √((g + 2 + 2x² + y²) / 2g). Nothing cancels.
INLINE arc arc_of(complex_real z) {
    real x = magnitude(real_part(z)), y = magnitude(imaginary_part(z));
    if (UNLIKELY(is_far(x, y))) return (arc){x == 0 ? 1 : y, far_height(x, y)};
    real gap = magnitude(fused(-x, x, 1)), spread = fused(y, y, fused(x + x, x, 2));
    real g = square_root(fused(gap, gap, y * y * spread)) + gap;
    bool is_at_branch = x == 1 && y < power_of_two(-FRACTION_BITS - 2); // where y² may underflow
    real greater = square_root(is_at_branch ? y : fused(y, y, g) / 2);
    real lesser = is_at_branch ? greater : y * square_root(fused(spread / g, (real)0.5, (real)0.5));
    real adjacent = x < 1 ? greater : lesser;
    return (arc){x == 0 && is_nan(y) ? 1 : adjacent, NAME(asinh)(x < 1 ? lesser : greater)};
}

INLINE complex_real complex_asin(complex_real z) {
    arc of_z = arc_of(z);
    return from_parts(NAME(atan2)(real_part(z), of_z.adjacent), signed_like(of_z.height, imaginary_part(z)));
}

complex_real NAME(casin)(complex_real z) { return complex_asin(z); }
complex_real NAME(casinh)(complex_real z) { return swapped(complex_asin(swapped(z))); }

complex_real NAME(cacos)(complex_real z) {
    arc of_z = arc_of(z);
    return from_parts(NAME(atan2)(of_z.adjacent, real_part(z)), signed_like(-of_z.height, imaginary_part(z)));
}

complex_real NAME(cacosh)(complex_real z) {
    arc of_z = arc_of(z);
    return from_parts(of_z.height, signed_like(NAME(atan2)(of_z.adjacent, real_part(z)), imaginary_part(z)));
}
