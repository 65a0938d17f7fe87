// The parts of a logarithm: log x = k log 2 + log(1 + f), with 1 + f from √½ to √2.
#pragma once

#include "device/math/coefficients/log.h"

typedef struct {
    real doublings, excess; // k and f
} factors;

INLINE bool is_positive_normal(real x) {
    return bits_of(x) - bits_of(LEAST_NORMAL) < EXPONENT_MASK - bits_of(LEAST_NORMAL);
}

// In the sum, the exponent's field is k's, where 1 + f starts at `least`.
INLINE word carried(real x, real least) { return bits_of(x) + (bits_of(1) - bits_of(least)); }

// Zero comes out negative, which keeps the sign of a zero that is added to a multiple of it.
INLINE real exponent_in(word bits) {
    return -((ROUNDER + BIAS) - from_bits(bits_of(ROUNDER) + (bits >> FRACTION_BITS)));
}

// Of a positive normal number.
INLINE factors factors_of(real x) {
    word bits = carried(x, root_of_half);
    return (factors){exponent_in(bits), from_bits((bits & FRACTION_MASK) + bits_of(root_of_half)) - 1};
}

// Of any positive finite number.
INLINE factors factors_of_any(real x) {
    bool is_subnormal = x < LEAST_NORMAL;
    factors parts = factors_of(is_subnormal ? x * power_of_two(FRACTION_BITS) : x);
    return (factors){parts.doublings - (is_subnormal ? FRACTION_BITS : (real)0), parts.excess};
}

#define LOG_SERIES(f, terms) BY_PRECISION(POLYNOMIAL(f, terms), SPLIT_POLYNOMIAL(f, terms))

// log(1 + f), with about 3 more bits than a real has. The low part is up to a sixteenth of the high one.
INLINE pair log_near_one(real f) {
    pair head = fused_near(f / -2, f, f);
    return (pair){head.high, fused(f * f * f, LOG_SERIES(f, log_terms), head.low)};
}

// k unit + x, where |x| is at most about half the unit.
INLINE pair plus_multiple(pair x, real k, pair unit) {
    real sum = fused(k, unit.high, x.high);
    return (pair){sum, (fused(k, unit.high, -sum) + x.high) + fused(k, unit.low, x.low)};
}

// f / (1 + f / 2). A rough inverse and one correction cost less than a GPU's division.
INLINE pair over_mean(real f) {
    real half = f / 2, inverse = POLYNOMIAL(f, mean_inverse_terms);
#ifndef SINGLE_PRECISION
    inverse = fused(fused(-half, inverse, 1 - inverse), inverse, inverse);
#endif
    real rough = f * inverse;
    return fused_near(fused(-rough, half, f - rough), inverse, rough);
}

// With about 10 more bits than a real has: log(1 + f) = 2 atanh(u / 2) = u + u³ (1/12 + u²/80 + …).
INLINE pair precise_log(factors x) {
    pair u = over_mean(x.excess), square = exact_product(u.high, u.high), cube = pair_scaled(square, u.high);
    real later = POLYNOMIAL(square.high, quotient_terms);
    pair series = fused_near(square.high, later, cube_term.high), sum = fused_near(cube.high, series.high, u.high);
    real low =
        fused(cube.high, series.low + fused(square.low, later, cube_term.low), fused(cube.low, series.high, sum.low));
    real slope = fused(square.high, (real)0.256, 1);
    return plus_multiple((pair){sum.high, fused(u.low, slope, low)}, x.doublings, log_of_2);
}

// Of any positive finite number.
INLINE pair log_as_pair(real x) { return precise_log(factors_of_any(x)); }
