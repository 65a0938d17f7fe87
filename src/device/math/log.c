// Logarithms.
#include "device/math/log_core.h"

// `series` is the sum from the cube on, over f³. In float, the low part of log 2 is too small to matter.
INLINE real log_from(factors x, real series) {
    real f = x.excess, square = f * f, factor = fused(series, f, (real)-0.5);
    real near_one = BY_PRECISION(fused(square, factor, f), f + fused(square, factor, x.doublings * log_of_2.low));
    return fused(x.doublings, log_of_2.high, near_one);
}

INLINE real natural(factors x) { return log_from(x, LOG_SERIES(x.excess, log_terms)); }

INLINE real in_base(factors x, pair of_e, pair of_2) {
    pair near_one = log_near_one(x.excess), product = exact_product(near_one.high, of_e.high);
    pair sum = plus_multiple((pair){product.high, fused(near_one.high, of_e.low, product.low)}, x.doublings, of_2);
    return sum.high + fused(near_one.low, of_e.high, sum.low);
}

INLINE real binary(factors x) { return in_base(x, binary_log_of_e, (pair){1, 0}); }
INLINE real decimal(factors x) { return in_base(x, decimal_log_of_e, decimal_log_of_2); }

INLINE real special_log(real x) {
    if (x == 0) return -INFINITE;
    return x < 0 ? NOT_A_NUMBER : x;
}

#define LOGARITHM(name, from_factors)                                                    \
    RARE real unusual_##name(real x) {                                                   \
        return x > 0 && x < INFINITE ? from_factors(factors_of_any(x)) : special_log(x); \
    }                                                                                    \
    real NAME(name)(real x) {                                                            \
        if (UNLIKELY(!is_positive_normal(x))) return unusual_##name(x);                  \
        return from_factors(factors_of(x));                                              \
    }

LOGARITHM(log, natural)
LOGARITHM(log2, binary)
LOGARITHM(log10, decimal)

// With 1 + f above 3/4 and up to 3/2, f = (1 + x) 2^-k - 1 is exact for each x whose 1 matters. The exception is the
// neighbour of -1/4, whose result is right all the same.
real NAME(log1p)(real x) {
    real sum = 1 + x;
    if (UNLIKELY(bits_of(sum) - 1 >= bits_of(1 / LEAST_NORMAL))) return unusual_log(sum);
    word bits = carried(sum, from_bits(bits_of((real)0.75) + 1));
    real scale = from_bits(2 * bits_of(1) - (bits & ~FRACTION_MASK)), f = fused(x, scale, -(1 - scale));
    return log_from((factors){exponent_in(bits), f}, LOG_SERIES(f, log1p_terms));
}
