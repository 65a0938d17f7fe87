// The parts of an exponential: e^x = 2^n e^r, with |r| ≤ ln 2 / 2.
#pragma once

#include "device/math/coefficients/exp.h"

// A whole number in two forms. `word`'s low bits hold it, so that it needs no conversion.
typedef struct {
    real value;
    word low_bits;
} whole;

INLINE whole nearest_whole(real x, real factor) {
    real sum = fused(x, factor, ROUNDER);
    return (whole){sum - ROUNDER, bits_of(sum)};
}

INLINE signed_word as_integer(whole n) { return (signed_word)(n.low_bits - bits_of(ROUNDER)); }

// For |n| ≤ 2 BIAS - 2. It rounds once if x is near 1. Only n's low bits count.
INLINE real times_power_of_two(real x, signed_word n) {
    word biased = (word)n + (word)2 * BIAS;
    word first = biased << (FRACTION_BITS - 1) & ~FRACTION_MASK, second = (biased << FRACTION_BITS) - first;
    return x * from_bits(first) * from_bits(second);
}

// x - n ln 2. The high part is exact, and the low part may be the larger.
INLINE pair less_doublings(pair x, whole n) {
    return (pair){fused(n.value, -ln_2.high, x.high), fused(n.value, -ln_2.low, x.low)};
}

// e^r - 1, with about 4 more bits than a real has. The low part is at most a fortieth of the high one.
INLINE pair expm1_near_zero(pair r) {
    r = ordered_sum(r.high, r.low);
    pair head = fused_near(r.high / 2, r.high, r.high);
    real cube = r.high * r.high * r.high;
    return (pair){head.high, fused(cube, POLYNOMIAL(r.high, expm1_terms), head.low + fused(r.low, head.high, r.low))};
}

typedef struct {
    pair fraction; // from 0.7 to 1.42
    signed_word exponent;
} scaled_pair;

// With about 5 more bits than a real has, for |x| < 2^14.
INLINE scaled_pair exp_of_pair(pair x) {
    whole n = nearest_whole(x.high, log2_of_e);
    pair excess = expm1_near_zero(less_doublings(x, n)), sum = ordered_sum(1, excess.high);
    return (scaled_pair){ordered_sum(sum.high, sum.low + excess.low), as_integer(n)};
}
