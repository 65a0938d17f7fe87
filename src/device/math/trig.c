// The sine, cosine and tangent.
#include "device/math/trig_reduction.h"

// The chord 2 sin(r/2) gives the cosine as 1 - chord²/2, so one polynomial serves both and no terms need choosing.
// The worst case is the cosine of π/4: 0.5 ULP from the last rounding, 0.39 from the chord's, and 0.09 from all else.
INLINE real sine_or_cosine(pair r, bool is_cosine) {
    real square = r.high * r.high;
    if (is_cosine) square /= 4;
    real excess = fused(r.high * square, POLYNOMIAL(square, sine_terms), -r.low); // subtracted, for the sine of -0
    real sine_or_chord = r.high - excess;
    return is_cosine ? fused(sine_or_chord / -2, sine_or_chord, 1) : sine_or_chord;
}

INLINE real with_sine_sign(real x, word quadrant) { return times_sign_of(x, from_bits(quadrant << (WORD_BITS - 2))); }
INLINE real sine_of(angle a) { return with_sine_sign(sine_or_cosine(a.rest, a.quadrant & 1), a.quadrant); }
INLINE real cosine_of(angle a) { return sine_of((angle){a.quadrant + 1, a.rest}); }

RARE real huge_sine(real x) { return sine_of(huge_reduced(x)); }
RARE real huge_cosine(real x) { return cosine_of(huge_reduced(x)); }

real NAME(sin)(real x) {
    if (UNLIKELY(is_huge_angle(x))) return huge_sine(x);
    return sine_of(reduced(x));
}

real NAME(cos)(real x) {
    if (UNLIKELY(is_huge_angle(x))) return huge_cosine(x);
    return cosine_of(reduced(x));
}

void NAME(sincos)(real x, real *sine, real *cosine) {
    angle a = reduced(x);
    real of_rest = sine_or_cosine(a.rest, false), of_complement = sine_or_cosine(a.rest, true);
    real s = with_sine_sign(a.quadrant & 1 ? of_complement : of_rest, a.quadrant);
    real c = with_sine_sign(a.quadrant & 1 ? of_rest : of_complement, a.quadrant + 1);
    if (UNLIKELY(is_huge_angle(x))) {
        s = huge_sine(x);
        c = huge_cosine(x);
    }
    *sine = s;
    *cosine = c;
}

// π x, for x of at least zero.
INLINE angle half_turns(real x) {
    real within_turn = fused(-2, __builtin_elementwise_roundeven(x / 2), x);
    real shifted = fused(within_turn, 2, ROUNDER), quadrants = fused(within_turn, 2, ROUNDER - shifted);
    real lesser_part = quadrants * half_pi.low, high = fused(quadrants, half_pi.high, lesser_part);
    return (angle){bits_of(shifted), {high, fused(quadrants, half_pi.high, -high) + lesser_part}};
}

// Adding zero makes the zeros positive.
real NAME(cospi)(real x) { return cosine_of(half_turns(magnitude(x))) + 0; }

real NAME(sinpi)(real x) {
    // The low part of a tiny angle would underflow. The sine is linear there, so it can be scaled.
    bool is_tiny = magnitude(x) < LEAST_NORMAL * (real)0x1p64;
    real sine = sine_of(half_turns(magnitude(x) * (is_tiny ? BY_PRECISION(0x1p40F, 0x1p64) : 1)));
    return times_sign_of(fused(sine, is_tiny ? BY_PRECISION(0x1p-40F, 0x1p-64) : 1, 0), x);
}

// The quotient of a sine and a cosine that are not yet rounded.
INLINE real tangent_of(angle a) {
    pair r = ordered_sum(a.rest.high, a.rest.low), square = exact_product(r.high, r.high);
    real cube = fused(r.high, square.high, r.high * square.low);
    pair sine = fused_near(-cube, POLYNOMIAL(square.high, sine_terms), r.high);
    pair parabola = fused_near(r.high, r.high / -2, 1);
    pair cosine = fused_near(cube * r.high, POLYNOMIAL(square.high, cosine_terms), parabola.high);
    sine.low = fused(r.low, cosine.high, sine.low);
    cosine.low = fused(-r.low, sine.high, cosine.low + parabola.low);
    bool is_odd = a.quadrant & 1;
    return rounded(pair_over(is_odd ? negated(cosine) : sine, is_odd ? sine : cosine));
}

RARE real huge_tangent(real x) { return tangent_of(huge_reduced(x)); }

real NAME(tan)(real x) {
    if (UNLIKELY(is_huge_angle(x))) return huge_tangent(x);
    return times_sign_of(tangent_of(reduced(magnitude(x))), x);
}
