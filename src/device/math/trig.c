// The sine, cosine and tangent.
#include "device/math/trig_reduction.h"

// Up to π/4 the two have one form, with the terms of each for T:
//     sin r = r - r³ T(r²)        cos r = 1 - r (r/2 - r³ T(r²))
INLINE real sine_or_cosine(pair r, bool is_cosine) {
    real square = r.high * r.high, sum = 0;
#pragma clang loop unroll(full)
    for (int i = TERM_COUNT(sine_terms) - 1; i >= 0; i--) {
        real term = is_cosine ? cosine_terms[i] : sine_terms[i];
        sum = i == TERM_COUNT(sine_terms) - 1 ? term : fused(sum, square, term);
    }
    real excess = fused(r.high * square, sum, -r.low); // subtracted, for the sine of -0
    real odd = fused(r.high, is_cosine ? (real)0.5 : 1, -excess);
    return is_cosine ? fused(-r.high, odd, 1) : odd;
}

INLINE real with_sine_sign(real x, word quadrant) { return times_sign_of(x, from_bits(quadrant << (WORD_BITS - 2))); }

// From both functions of the rest.
INLINE real sine_from_both(pair rest, word quadrant) {
    real sine = sine_or_cosine(rest, false), cosine = sine_or_cosine(rest, true);
    return with_sine_sign(quadrant & 1 ? cosine : sine, quadrant);
}

// The same bits either way. In float a second polynomial costs a GPU less than choosing the terms; in double, more.
INLINE real sine_of(angle a) {
    return BY_PRECISION(sine_from_both(a.rest, a.quadrant),
                        with_sine_sign(sine_or_cosine(a.rest, a.quadrant & 1), a.quadrant));
}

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
    real s = sine_from_both(a.rest, a.quadrant), c = sine_from_both(a.rest, a.quadrant + 1);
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
