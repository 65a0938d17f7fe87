// What the complex functions share. Most work on the parts' magnitudes, and give the signs back at the end.
#pragma once

#include "device/math/exponent.h"
#include "device/math/functions.h"

typedef __typeof__(__builtin_complex((real)0, (real)0)) complex_real;

INLINE complex_real from_parts(real x, real y) { return __builtin_complex(x, y); }
INLINE real real_part(complex_real z) { return __real__ z; }
INLINE real imaginary_part(complex_real z) { return __imag__ z; }

// If f is odd and keeps conjugates, f(iz) / i is swapped(f(swapped(z))): so sinh gives sin, and asin gives asinh.
INLINE complex_real swapped(complex_real z) { return from_parts(imaginary_part(z), real_part(z)); }

// A NaN counts as positive, because devices give their NaNs different signs.
INLINE real signed_like(real x, real sign) { return is_nan(sign) ? x : times_sign_of(x, sign); }

INLINE bool has_infinity(real x, real y) { return is_infinite(x) || is_infinite(y); }
INLINE real greater_magnitude(real x, real y) { return magnitude(x) > magnitude(y) ? magnitude(x) : magnitude(y); }

// Divided by 2 to this power, the parts can be squared. It is even, and zero near the unit circle.
INLINE int common_exponent(real x, real y) {
    int exponent = (int)(bits_of(greater_magnitude(x, y)) >> FRACTION_BITS) - BIAS;
    return __builtin_elementwise_min(exponent, BIAS - 1) / 4 * 4;
}
