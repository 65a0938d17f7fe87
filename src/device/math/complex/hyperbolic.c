// The hyperbolic functions, and the trigonometric ones, which are those of iz.
#include "device/math/coefficients/hyperbolic.h"
#include "device/math/complex/polar.h"

typedef struct {
    scaled_pair cosh, sinh; // with one exponent
} hyperbola;

// a cosh r + b sinh r, where cosh r = 1 + even and sinh r = r + odd.
INLINE pair weighted(pair a, pair b, real r, real even, real odd) {
    pair head = pair_plus(a, pair_scaled(b, r));
    return ordered_sum(head.high, fused(a.high, even, fused(b.high, odd, head.low)));
}

// cosh and sinh of |x| = n ln 2 + r are 2^(n-1) ((1 ± 4^-n) cosh r + (1 ∓ 4^-n) sinh r).
INLINE hyperbola hyperbola_at(real x) {
    real size = at_most(magnitude(x), saturating_power());
    whole doublings = nearest_whole(size, log2_of_e);
    signed_word n = is_nan(x) ? 0 : as_integer(doublings);
    pair r = less_doublings((pair){size, 0}, doublings);
    real sum = rounded(r), square = sum * sum;
    real even = square * POLYNOMIAL(square, cosh_terms),
         odd = fused(square * sum, POLYNOMIAL(square, sinh_terms), r.low);
    real mirrored = power_of_two(-2 * (n < WORD_BITS ? n : WORD_BITS - 1));
    pair more = ordered_sum(1, mirrored), less = ordered_sum(1, -mirrored);
    return (hyperbola){{weighted(more, less, r.high, even, odd), n - 1},
                       {weighted(less, more, r.high, even, odd), n - 1}};
}

// An infinite x gives an infinite real part, even where y has no cosine.
INLINE real real_projection(scaled_pair size, real cosine, real x) {
    return is_infinite(x) && is_nan(cosine) ? INFINITE : projection(size, cosine);
}

INLINE complex_real complex_sinh(complex_real z) {
    real x = real_part(z);
    hyperbola point = hyperbola_at(x);
    rotation turn = rotation_by(imaginary_part(z));
    return from_parts(signed_like(real_projection(point.sinh, turn.cosine, x), x), projection(point.cosh, turn.sine));
}

INLINE complex_real complex_cosh(complex_real z) {
    real x = real_part(z);
    hyperbola point = hyperbola_at(x);
    rotation turn = rotation_by(imaginary_part(z));
    return from_parts(real_projection(point.cosh, turn.cosine, x), signed_like(projection(point.sinh, turn.sine), x));
}

// (sinh x cosh x + i sin y cos y) / (sinh² x + cos² y), in which nothing cancels.
INLINE complex_real complex_tanh(complex_real z) {
    real x = real_part(z), y = imaginary_part(z);
    hyperbola point = hyperbola_at(x);
    rotation turn = rotation_by(is_infinite(x) && !is_finite(y) ? signed_like(0, y) : y);
    int exponent = (int)point.sinh.exponent;
    pair sinh = point.sinh.fraction;
    real cosine = turn.cosine * power_of_two(nearest_normal_exponent(-exponent));
    pair divisor = pair_plus(pair_times(sinh, sinh), exact_product(cosine, cosine));

    pair lifted = {sinh.high * power_of_two(LIFT), sinh.low * power_of_two(LIFT)};
    real along = rounded(pair_over(pair_times(lifted, point.cosh.fraction), divisor)) * power_of_two(-LIFT);
    real across = rounded(pair_over(exact_product(turn.sine * power_of_two(LIFT), turn.cosine), divisor));
    return from_parts(x == 0 ? x : signed_like(along, x),
                      y == 0 ? y : with_exponent_added(across, -2 * exponent - LIFT));
}

complex_real NAME(csinh)(complex_real z) { return complex_sinh(z); }
complex_real NAME(ccosh)(complex_real z) { return complex_cosh(z); }
complex_real NAME(ctanh)(complex_real z) { return complex_tanh(z); }
complex_real NAME(csin)(complex_real z) { return swapped(complex_sinh(swapped(z))); }
complex_real NAME(ccos)(complex_real z) { return complex_cosh(from_parts(-imaginary_part(z), real_part(z))); }
complex_real NAME(ctan)(complex_real z) { return swapped(complex_tanh(swapped(z))); }
