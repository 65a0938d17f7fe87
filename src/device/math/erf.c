#include "device/math/coefficients/erf.h"

// 1 - erfc(a), with no exponential: the fourth root of erfc is smooth enough for a short polynomial. That gives the
// root's distance from erf_root, so its rounding errors are small where erfc is large.
INLINE real far_from_zero(real a) {
    real distance = POLYNOMIAL((a < erf_reach ? a : erf_reach) - erf_split, erf_far_terms);
    real square = fused(distance, distance + 2 * erf_root, erf_root * erf_root);
    return fused(-square, square, 1);
}

real NAME(erf)(real x) {
    real a = magnitude(x);
    real near = fused(a, POLYNOMIAL(x * x, erf_near_terms), a), far = far_from_zero(a);
    return with_sign_of(a >= erf_split ? far : near, x);
}
