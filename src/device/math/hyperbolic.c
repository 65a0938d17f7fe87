// sinh, cosh and tanh, by the formulas for a sum: x is a multiple of a step at which they are rational, plus a small r.
#include "device/math/coefficients/hyperbolic.h"
#include "device/math/exp_core.h"

// (e^x + sign e^-x) / 2 = 2^(n-1) ((1 + sign 4^-n) cosh r + (1 - sign 4^-n) sinh r), for x ≥ 0.
INLINE real half_sum(real x, real sign) {
    x = at_most(x, (BIAS + 3) * ln_2.high);
    whole n = nearest_whole(x, log2_of_e);
    pair r = less_doublings((pair){x, 0}, n);
    real sum = rounded(r), square = sum * sum;
    real odd = fused(square * sum, POLYNOMIAL(square, sinh_terms), r.low),
         even = square * POLYNOMIAL(square, cosh_terms);

    real mirrored = sign * power_of_two(-2 * (as_integer(n) < WORD_BITS / 2 ? as_integer(n) : WORD_BITS / 2));
    pair of_cosh = ordered_sum(1, mirrored), of_sinh = ordered_sum(1, -mirrored);
    pair head = fused_near(of_sinh.high, r.high, of_cosh.high);
    real low = fused(of_sinh.high, odd, head.low + fused(of_sinh.low, r.high, of_cosh.low));
    return times_power_of_two(head.high + fused(of_cosh.high, even, low), as_integer(n) - 1);
}

real NAME(sinh)(real x) { return with_sign_of(half_sum(magnitude(x), -1), x); }
real NAME(cosh)(real x) { return half_sum(magnitude(x), 1); }

// For x from 1 to 2, with a little over half of a real's bits.
INLINE real rough_inverse(real x) {
    real guess = POLYNOMIAL(x, inverse_terms), miss = fused(-x, guess, 1);
    return fused(BY_PRECISION(miss, fused(miss, miss, miss)), guess, guess);
}

// tanh(n ln 2 / 2 + r) = (a + b t) / (b + a t), where a = 1 - 2^-n, b = 1 + 2^-n and t = tanh r.
// n is rounded down, so that nothing cancels. Where 2^-n is lost in b, a takes the same loss, which keeps their ratio.
real NAME(tanh)(real x) {
    real size = at_most(magnitude(x), (FRACTION_BITS + 4) * ln_2.high / 2);
    real biased = (ROUNDER + BIAS) - fused(size, 2 * log2_of_e, (real)-0.499), n = (ROUNDER + BIAS) - biased;
    real r = fused(n, ln_2.high / -2, size), square = r * r;
    real tail = fused(square * r, POLYNOMIAL(square, tanh_terms), BY_PRECISION(0, n * (ln_2.low / -2))), t = r + tail;

    real power = from_bits(bits_of(biased) << FRACTION_BITS), b = 1 + power, a = fused(-2, power, b);
    real inverse = rough_inverse(fused(a, t, b)), rough = fused(b, t, a) * inverse;
    real slope = fused(-rough, a, b), rest = fused(tail, slope, fused(r, slope, fused(-rough, b, a)));
    return with_sign_of(fused(rest, inverse, rough), x);
}
