// x^y = e^(y log x). The exponential magnifies the logarithm's error up to a thousand times, so that is a pair.
#include "device/math/exp_core.h"
#include "device/math/log_core.h"

// Within this, the result is a normal number.
#define NORMAL_REACH ((BIAS - 2) * ln_2.high)

INLINE bool is_whole(real y) { return __builtin_elementwise_roundeven(y) == y; }

// For a whole y.
INLINE real with_sign_of_power(real size, real x, real y) { return is_whole(y / 2) ? size : times_sign_of(size, x); }

// Closer than exp's own, which leaves no room for the logarithm's error.
INLINE real exp_near_zero(pair r) {
    pair head = ordered_sum(1, r.high);
    real sum = rounded(r);
    return head.high + fused(sum * sum, POLYNOMIAL(sum, exp_terms), head.low + r.low);
}

INLINE real unsigned_power(real base, real y) {
    if (base == 0 || base == INFINITE || is_infinite(y)) return (base > 1) == (y > 0) ? INFINITE : 0;
    pair exponent = pair_scaled(log_as_pair(base), y);
    if (magnitude(exponent.high) > BIAS) return exponent.high > 0 ? INFINITE : 0;
    whole n = nearest_whole(exponent.high, log2_of_e);
    return times_power_of_two(exp_near_zero(less_doublings(exponent, n)), as_integer(n));
}

RARE real unusual_pow(real x, real y) {
    if (x == 1 || y == 0 || (x == -1 && is_infinite(y))) return 1;
    if (is_nan(x) || is_nan(y)) return x + y;
    if (is_whole(y)) return with_sign_of_power(unsigned_power(magnitude(x), y), x, y);
    return x < 0 && is_finite(x) ? NOT_A_NUMBER : unsigned_power(magnitude(x), y);
}

real NAME(pow)(real x, real y) {
    pair exponent = pair_scaled(precise_log(factors_of(magnitude(x))), y);
    whole n = nearest_whole(exponent.high, log2_of_e);
    real size = from_bits(bits_of(exp_near_zero(less_doublings(exponent, n))) + (n.low_bits << FRACTION_BITS));

    // With a constant 2, only the product is left.
    bool is_square = y == 2, is_real = !has_sign(x) || is_whole(y);
    bool is_usual = is_positive_normal(magnitude(x)) && is_real && magnitude(exponent.high) < NORMAL_REACH;
    if (UNLIKELY(!is_usual && !is_square)) return unusual_pow(x, y);
    return is_square ? x * x : with_sign_of_power(size, x, y);
}
