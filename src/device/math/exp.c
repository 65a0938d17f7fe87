// Exponentials. Results that overflow or vanish are common, so they take no rare path.
#include "device/math/exp_core.h"

// Past these every result is zero or infinite.
#define BINARY_REACH ((real)(BIAS + FRACTION_BITS + 2))
#define NATURAL_REACH (BINARY_REACH * ln_2.high)
#define DECIMAL_REACH (BINARY_REACH * log10_of_2)

INLINE real clamped(real x, real reach) { return at_least(at_most(x, reach), -reach); }

INLINE real scaled_exp(real r, whole n) {
    return times_power_of_two(fused(fused(POLYNOMIAL(r, exp_terms), r, 1), r, 1), (signed_word)n.low_bits);
}

real NAME(exp)(real x) {
    x = clamped(x, NATURAL_REACH);
    whole n = nearest_whole(x, log2_of_e);
    return scaled_exp(fused(n.value, -ln_2.low, fused(n.value, -ln_2.high, x)), n);
}

real NAME(exp2)(real x) {
    x = clamped(x, BINARY_REACH);
    whole n = nearest_whole(x, 1);
    real rest = x - n.value;
    return scaled_exp(fused(rest, ln_2.high, rest * ln_2.low), n);
}

real NAME(exp10)(real x) {
    x = clamped(x, DECIMAL_REACH);
    whole n = nearest_whole(x, log2_of_10);
    real rest = fused(n.value, -log10_of_2, x);
    return scaled_exp(fused(rest, ln_10.high, fused(rest, ln_10.low, n.value * -ln_10_times_rest_of_log10_of_2)), n);
}

// 2^n ((1 - 2^-n) + (e^r - 1))
real NAME(expm1)(real x) {
    real near = at_least(at_most(x, NATURAL_REACH), -(FRACTION_BITS + 4) * ln_2.high);
    whole n = nearest_whole(near, log2_of_e);
    pair excess = expm1_near_zero(less_doublings((pair){near, 0}, n));
    signed_word halvings = as_integer(n) < BIAS ? as_integer(n) : BIAS;
    pair offset = exact_sum(1, -power_of_two(-halvings)), sum = ordered_sum(offset.high, excess.high);
    return with_sign_of(times_power_of_two(sum.high + (sum.low + offset.low + excess.low), (signed_word)n.low_bits), x);
}
