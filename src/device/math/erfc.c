#include "device/math/coefficients/erfc.h"
#include "device/math/exp_core.h"
#include "device/math/pair_polynomial.h"

// erfc(a) = e^(-a²) t P(t), where t = 1 / (a + shift), and erfc(-a) = 2 - erfc(a).
real NAME(erfc)(real x) {
    real a = at_most(magnitude(x), erfc_reach);
    pair t = pair_over((pair){1, 0}, exact_sum(a, erfc_shift));
    // Where t is the larger, the difference is exact.
    pair centred = ordered_sum(-erfc_centre, t.high);
    centred.low += t.low;
    scaled_pair decay = exp_of_pair(exact_product(-a, a));
    pair product = pair_times(pair_times(decay.fraction, t), PAIR_POLYNOMIAL(centred, erfc_leading, erfc_terms));
    real tail = times_power_of_two(rounded(product), decay.exponent);
    return x < 0 ? 2 - tail : tail;
}
