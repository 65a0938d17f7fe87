// Polynomials whose first terms are pairs, for results with a few more bits than a real has.
#pragma once

#include "device/math/pair.h"

INLINE pair pair_horner(pair x, const pair *leading, int count, real rest) {
    pair sum = pair_plus(leading[count - 1], pair_scaled(x, rest));
#pragma clang loop unroll(full)
    for (int i = count - 2; i >= 0; i--) sum = pair_plus(leading[i], pair_times(sum, x));
    return sum;
}

// leading[0] + leading[1] x + …, continued by `terms`.
#define PAIR_POLYNOMIAL(x, leading, terms) pair_horner(x, leading, TERM_COUNT(leading), POLYNOMIAL((x).high, terms))
