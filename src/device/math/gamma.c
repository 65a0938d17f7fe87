// tgamma and lgamma. Both work in pairs, and round once.
#include "device/math/coefficients/gamma.h"
#include "device/math/exp_core.h"
#include "device/math/log_core.h"
#include "device/math/pair_polynomial.h"

INLINE real nearest_integer(real x) { return __builtin_elementwise_roundeven(x); }
INLINE pair either(bool condition, pair a, pair b) {
    return (pair){condition ? a.high : b.high, condition ? a.low : b.low};
}

// Of a positive normal number, given its rough inverse.
INLINE pair log_of_pair(pair x, real inverse) {
    pair logarithm = precise_log(factors_of(x.high));
    return (pair){logarithm.high, fused(x.low, inverse, logarithm.low)};
}

// log Γ(z) for z ≥ 2, by Stirling's formula: (z - ½)(log z - 1) + offset + rest(1 / z).
INLINE pair stirling(pair less_half, pair logarithm, real inverse) {
    pair product = pair_times(less_half, (pair){logarithm.high - 1, logarithm.low});
    pair rest = fused_near(inverse, POLYNOMIAL(inverse * inverse, stirling_terms), stirling_offset.high);
    return pair_plus(product, (pair){rest.high, rest.low + stirling_offset.low});
}

// sin(π u) / π, for |u| ≤ ½.
INLINE pair sine_over_pi(real u) {
    pair square = exact_product(u, u);
    return pair_scaled(PAIR_POLYNOMIAL(square, sinc_leading, sinc_terms), u);
}

RARE real unusual_gamma(real x) {
    if (magnitude(x) < 1) return 1 / x;
    if (x > 0) return INFINITE;
    real below = __builtin_elementwise_floor(x);
    if (!(below < x)) return NOT_A_NUMBER;
    return nearest_integer(below / 2) == below / 2 ? (real)0 : -(real)0;
}

// Γ(a) = Γ(a + 2) / (a (a + 1)), and Γ(-a) = (a + 1) / (Γ(a + 2) sin(-π a) / π).
real NAME(tgamma)(real x) {
    const real reach = BY_PRECISION(44, 188); // from here on, every result overflows or underflows
    real a = magnitude(x);
    whole n = nearest_whole(x, 1);
    bool is_negative = x < 0;
    if (UNLIKELY((a < LEAST_NORMAL) | !(a < reach) | (is_negative & (x == n.value)))) return unusual_gamma(x);

    pair z = exact_sum(a, 2), next = exact_sum(a, 1);
    real inverse = 1 / z.high;
    pair logarithm = stirling((pair){z.high - (real)0.5, z.low}, log_of_pair(z, inverse), inverse);
    scaled_pair power = exp_of_pair(either(is_negative, negated(logarithm), logarithm));

    pair sine = sine_over_pi(from_bits(bits_of(x - n.value) ^ n.low_bits << (WORD_BITS - 1)));
    pair above = either(is_negative, pair_times(power.fraction, next), power.fraction);
    pair below = either(is_negative, sine, pair_scaled(next, a));
    return times_power_of_two(rounded(pair_over(above, below)), power.exponent);
}

// For a positive normal number whose result does not overflow. Below 2.5, a polynomial gives log Γ(2 + u), and a
// logarithm steps down from there. Both are multiples of u, which keeps the relative error small at 1 and 2.
INLINE pair log_gamma(real a) {
    bool is_large = a > (real)2.5;
    real n = nearest_integer(a);
    pair u = {a - n, 0};
    pair steps = either(n == 0, fused_near(a, a, a), (pair){n == 2 ? 1 : a, 0});
    real inverse = 1 / steps.high;
    pair logarithm = log_of_pair(steps, inverse);
    pair near_two = pair_scaled(PAIR_POLYNOMIAL(u, log_gamma_leading, log_gamma_terms), u.high);
    return either(is_large, stirling(ordered_sum(a, (real)-0.5), logarithm, inverse),
                  pair_plus(near_two, negated(logarithm)));
}

// log Γ(2 + u) - log Γ(2 + v), over u - v.
INLINE pair log_gamma_slope(real u, pair v) {
    real value = 0, slope = 0;
    for (int i = TERM_COUNT(log_gamma_terms) - 1; i >= 0; i--) {
        value = fused(value, v.high, log_gamma_terms[i]);
        slope = fused(slope, u, value);
    }
    pair wide_value = {value, 0}, wide_slope = {slope, 0};
    for (int i = TERM_COUNT(log_gamma_leading) - 1; i >= 0; i--) {
        wide_value = pair_plus(log_gamma_leading[i], pair_times(wide_value, v));
        wide_slope = pair_plus(wide_value, pair_scaled(wide_slope, u));
    }
    return wide_slope;
}

// With x = u - n, and its zero at v - n, the result is log Γ(2 + u) - log Γ(2 + v) - log Π (u + k) / (v + k), for k
// from -n to 1. Each part is found as a multiple of u - v.
INLINE real log_gamma_near_zero(real x) {
    real n = -nearest_integer(x), u = x + n;
    pair v = zero_offsets[2 * (int)n - (u < 0 ? 4 : 5)];
    pair distance = exact_sum(u, -v.high);
    distance = exact_sum(distance.high, distance.low - v.low);
    pair excess = {0, 0}; // the product, less 1
    for (int k = -(int)n; k <= 1; k++) {
        pair step = pair_over(distance, pair_plus(v, (pair){(real)k, 0}));
        excess = pair_plus(pair_plus(excess, step), pair_times(excess, step));
    }
    pair logarithm = {excess.high, fused(excess.high / -2, excess.high, excess.low)};
    if (magnitude(excess.high) > power_of_two(-FRACTION_BITS / 2 - 4)) {
        pair product = pair_plus(excess, (pair){1, 0});
        product = ordered_sum(product.high, product.low);
        logarithm = log_of_pair(product, 1 / product.high);
    }
    return rounded(pair_plus(pair_times(log_gamma_slope(u, v), distance), negated(logarithm)));
}

// |Γ(-a)| = 1 / (Γ(a) a |sin(π a) / π|)
INLINE real reflected_log_gamma(real a) {
    pair factor = pair_scaled(sine_over_pi(magnitude(a - nearest_integer(a))), a);
    factor = ordered_sum(factor.high, factor.low);
    real result = -rounded(pair_plus(log_gamma(a), log_of_pair(factor, 1 / factor.high)));
    return a > 2 && magnitude(result) < 1 ? log_gamma_near_zero(-a) : result;
}

RARE real unusual_log_gamma(real x) {
    real a = magnitude(x);
    if (is_nan(x)) return x;
    if (a == INFINITE || (x <= 0 && a == nearest_integer(a))) return INFINITE;
    if (a < power_of_two(-FRACTION_BITS - 8)) return -rounded(log_as_pair(a));
    if (x < 0) return reflected_log_gamma(a);
    // Scaled down, so that only the last product can overflow.
    pair logarithm = log_as_pair(a);
    return rounded(pair_scaled((pair){logarithm.high - 1, logarithm.low}, a / 1024)) * 1024;
}

// Negative arguments would double the work of a vector loop, and few programs have them.
real NAME(lgamma)(real x) {
    if (UNLIKELY(!((x >= LEAST_NORMAL) & (x < GREATEST / 1024)))) return unusual_log_gamma(x);
    return rounded(log_gamma(x));
}
