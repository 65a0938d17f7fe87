// A number's bits are nearly its logarithm, so a fraction of them is a guess at a root. The guesses here are too small,
// by the amount for which their error varies least. Refining one costs less than a division and a square root.
#include "device/math/coefficients/roots.h"

// A power of 64 that takes any subnormal number well into the normal range.
enum { LIFT = BY_PRECISION(60, 120) };

// One comparison. It fails for negative numbers and NaN.
INLINE bool is_between(real x, real low, real high) { return bits_of(x) - bits_of(low) < bits_of(high) - bits_of(low); }

INLINE real inverse_root(real x) {
    const word start = (word)(6 * BIAS - 1) << (FRACTION_BITS - 2);
    real guess = from_bits(start - (bits_of(x) >> 1));
    real root = guess * POLYNOMIAL(x * guess * guess, inverse_root_terms);
    // With half the bits, its square is exact.
    root = from_bits(bits_of(root) & ~(word)0 << (FRACTION_BITS / 2 + 1));
    real miss = fused(-x, root * root, 1);
    return fused(root * miss, fused(miss, (real)0.375, (real)0.5), root);
}

RARE real unusual_inverse_root(real x) {
    if (!(x > 0) || x == INFINITE) return 1 / square_root(x);
    int half = x < 1 ? LIFT / 2 : -LIFT / 2;
    return inverse_root(x * power_of_two(half) * power_of_two(half)) * power_of_two(half);
}

real NAME(rsqrt)(real x) {
    if (UNLIKELY(!is_between(x, LEAST_NORMAL, 1 / LEAST_NORMAL))) return unusual_inverse_root(x);
    return inverse_root(x);
}

INLINE real cube_root(real a) {
    // Vectors divide only 32 bits cheaply.
    enum { DROPPED = WORD_BITS - 32 };
    const uint32_t start = ((uint64_t)(8 * BIAS - 1) << (FRACTION_BITS - DROPPED)) / 6;
    real guess = from_bits((word)(start - (uint32_t)(bits_of(a) >> DROPPED) / 3) << DROPPED);
    real inverse = guess * POLYNOMIAL(a * guess * (guess * guess), inverse_cube_root_terms);
    const real third = (real)1 / 3;
#ifndef SINGLE_PRECISION
    inverse = fused(inverse * third, fused(-a * inverse, inverse * inverse, 1), inverse);
#endif
    real inverse_square = inverse * inverse, root = a * inverse_square;
    pair square = exact_product(root, root);
    real miss = fused(-square.low, root, fused(-square.high, root, a));
    return fused(miss, inverse_square * third, root);
}

RARE real unusual_cube_root(real x) {
    if (x == 0 || !is_finite(x)) return x;
    return with_sign_of(cube_root(magnitude(x) * power_of_two(LIFT)) * power_of_two(-LIFT / 3), x);
}

real NAME(cbrt)(real x) {
    // Below this, the last step's miss would lose bits.
    const real least = LEAST_NORMAL * power_of_two(FRACTION_BITS / 2);
    if (UNLIKELY(!is_between(magnitude(x), least, INFINITE))) return unusual_cube_root(x);
    return with_sign_of(cube_root(magnitude(x)), x);
}
