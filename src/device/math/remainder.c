// fmod, remainder and remquo, which are exact.
#include "device/math/exponent.h"

enum { QUOTIENT_BITS = 3 };

typedef struct {
    real quotient, rest;
} division;

// Of magnitudes, as everything up to the public functions.
INLINE bool has_short_quotient(real x, real y) { return x < y * power_of_two(FRACTION_BITS); }

// A short quotient is rounded to no more than the next integer, and either one leaves a rest that is representable.
INLINE division short_division(real x, real y) {
    real quotient = __builtin_elementwise_trunc(x / y);
    real rest = x < y ? x : fused(-quotient, y, x); // y may be infinite
    return rest < 0 ? (division){quotient - 1, rest + y} : (division){quotient, rest};
}

// Takes multiples of y from x until the quotient is short. Its low bits stay as they are.
RARE real shortened(real x, real y) {
    if (!is_finite(x) || !is_finite_and_not_zero(y)) return NOT_A_NUMBER;
    int least_step = binary_exponent(y) + FRACTION_BITS - 1 - QUOTIENT_BITS;
    while (!has_short_quotient(x, y))
        x = short_division(x, with_exponent_added(y, binary_exponent(x) - least_step)).rest;
    return x;
}

INLINE division truncated_division(real x, real y) {
    if (UNLIKELY(!has_short_quotient(x, y))) x = shortened(x, y);
    return short_division(x, y);
}

INLINE int low_bits(real quotient) {
    return (int)(bits_of(quotient + power_of_two(FRACTION_BITS)) % (1U << QUOTIENT_BITS));
}

INLINE division nearest_division(real x, real y) {
    division down = truncated_division(x, y);
    real twice = down.rest + down.rest;
    bool goes_up = twice > y || (twice == y && low_bits(down.quotient) % 2);
    return goes_up ? (division){down.quotient + 1, down.rest - y} : down;
}

real NAME(fmod)(real x, real y) { return with_sign_of(truncated_division(magnitude(x), magnitude(y)).rest, x); }
real NAME(remainder)(real x, real y) { return times_sign_of(nearest_division(magnitude(x), magnitude(y)).rest, x); }

real NAME(remquo)(real x, real y, int *quotient) {
    division result = nearest_division(magnitude(x), magnitude(y));
    int bits = is_nan(result.rest) ? 0 : low_bits(result.quotient);
    *quotient = has_sign(x) == has_sign(y) ? bits : -bits;
    return times_sign_of(result.rest, x);
}
