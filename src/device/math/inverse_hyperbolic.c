// asinh, acosh and atanh, as logarithms of pairs.
#include "device/math/log_core.h"

// Below TINY the odd functions round to their argument. Above HUGE a square may overflow.
#define TINY BY_PRECISION(0x1p-12F, 0x1p-27)
#define HUGE BY_PRECISION(0x1p60F, 0x1p500)

INLINE real log_with(factors x, real correction) {
    pair near_one = log_near_one(x.excess);
    return rounded(plus_multiple((pair){near_one.high, near_one.low + correction}, x.doublings, log_of_2));
}

INLINE real log_of_pair(pair x) { return log_with(factors_of(x.high), x.low / x.high); }

RARE real log_of_twice(real x) {
    if (!is_finite(x)) return x;
    factors parts = factors_of(x);
    return log_with((factors){parts.doublings + 1, parts.excess}, 0);
}

real NAME(asinh)(real x) {
    real size = magnitude(x);
    if (UNLIKELY(size > HUGE)) return with_sign_of(log_of_twice(size), x);
    pair root = pair_root(pair_plus(exact_product(x, x), (pair){1, 0})), sum = ordered_sum(root.high, size);
    return size >= TINY ? with_sign_of(log_of_pair((pair){sum.high, sum.low + root.low}), x) : x;
}

real NAME(acosh)(real x) {
    if (UNLIKELY(x > HUGE)) return log_of_twice(x);
    pair square = exact_product(x, x), root = pair_root(ordered_sum(square.high - 1, square.low));
    pair sum = ordered_sum(x, root.high);
    real at_the_end = x == 1 ? 0 : NOT_A_NUMBER;
    return x > 1 ? log_of_pair((pair){sum.high, sum.low + root.low}) : at_the_end;
}

real NAME(atanh)(real x) {
    real size = magnitude(x), at_the_end = size == 1 ? INFINITE : NOT_A_NUMBER;
    real inside = log_of_pair(pair_over(ordered_sum(1, size), ordered_sum(1, -size))) / 2;
    return size < TINY ? x : with_sign_of(size < 1 ? inside : at_the_end, x);
}
