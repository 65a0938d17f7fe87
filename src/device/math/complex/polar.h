// From a modulus and an angle to the parts. The modulus keeps its exponent apart, since it may overflow where a part
// does not.
#pragma once

#include "device/math/complex/parts.h"
#include "device/math/exp_core.h"

typedef struct {
    real cosine, sine;
} rotation;

INLINE rotation rotation_by(real angle) {
    rotation turn;
    NAME(sincos)(angle, &turn.sine, &turn.cosine);
    return turn;
}

// Beyond this, e^x times any number but zero overflows.
INLINE real saturating_power(void) { return 3 * BIAS * ln_2.high; }

// Times 2 to this power, a subnormal factor loses no bits in a product of pairs.
enum { LIFT = 2 * FRACTION_BITS };

// size × factor, for a size that is not negative. A zero on either side outweighs a NaN on the other, as Annex G wants.
INLINE real projection(scaled_pair size, real factor) {
    real lifted = magnitude(factor) * power_of_two(LIFT);
    real product = fused(size.fraction.high, lifted, size.fraction.low * lifted);
    bool is_zero = factor == 0 || size.fraction.high == 0;
    return signed_like(is_zero ? 0 : with_exponent_added(product, (int)size.exponent - LIFT), factor);
}

// e^x times a rotation.
INLINE complex_real exponential(pair x, rotation turn) {
    if (is_infinite(x.high) && is_nan(turn.sine)) return x.high > 0 ? from_parts(INFINITE, NOT_A_NUMBER) : 0;
    if (magnitude(x.high) > saturating_power()) x = (pair){with_sign_of(saturating_power(), x.high), 0};
    scaled_pair size = exp_of_pair(x);
    if (is_nan(x.high)) size.exponent = 0;
    return from_parts(projection(size, turn.cosine), projection(size, turn.sine));
}
