// Twice the precision, as an unevaluated sum. No function here renormalises, or expects an overflow.
#pragma once

#include "device/math/real.h"

typedef struct {
    real high, low;
} pair;

INLINE real rounded(pair x) { return x.high + x.low; }
INLINE pair negated(pair x) { return (pair){-x.high, -x.low}; }

// Exact if the exponent of `larger` is at least that of `smaller`, or `larger` is zero.
INLINE pair ordered_sum(real larger, real smaller) {
    real sum = larger + smaller;
    return (pair){sum, (larger - sum) + smaller};
}

INLINE pair exact_sum(real a, real b) {
    real sum = a + b, of_b = sum - a;
    return (pair){sum, (a - (sum - of_b)) + (b - of_b)};
}

INLINE pair exact_product(real a, real b) {
    real product = a * b;
    return (pair){product, fused(a, b, -product)};
}

// a b + c, where the result is within a factor of two of c, or c is zero.
INLINE pair fused_near(real a, real b, real c) {
    real sum = fused(a, b, c);
    return (pair){sum, fused(a, b, c - sum)};
}

INLINE pair pair_plus(pair a, pair b) {
    pair sum = exact_sum(a.high, b.high);
    return (pair){sum.high, sum.low + (a.low + b.low)};
}

INLINE pair pair_scaled(pair a, real b) {
    pair product = exact_product(a.high, b);
    return (pair){product.high, fused(a.low, b, product.low)};
}

INLINE pair pair_times(pair a, pair b) {
    pair product = pair_scaled(a, b.high);
    return (pair){product.high, fused(a.high, b.low, product.low)};
}

INLINE pair pair_over(pair a, pair b) {
    real inverse = 1 / b.high, quotient = a.high * inverse;
    real rest = fused(-quotient, b.low, fused(-quotient, b.high, a.high) + a.low);
    return (pair){quotient, rest * inverse};
}

// Not of zero.
INLINE pair pair_root(pair x) {
    real root = square_root(x.high);
    return (pair){root, (fused(-root, root, x.high) + x.low) / (root + root)};
}
