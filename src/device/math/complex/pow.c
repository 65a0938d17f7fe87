// z^w = e^(w log z). The logarithm and the product are pairs, because w magnifies their errors.
#include "device/math/coefficients/complex_pow.h"
#include "device/math/complex/modulus.h"
#include "device/math/complex/polar.h"

// Where 0 ≤ rise ≤ run. Turned back by the angle of the nearest quarter, the point has a slope of at most 1/8.
INLINE pair flat_angle(real rise, real run) {
    real slope = 0;
    pair base = {0, 0};
    if (8 * rise > run) slope = (real)0.25, base = angle_of_a_quarter;
    if (8 * rise > 3 * run) slope = (real)0.5, base = angle_of_a_half;
    if (8 * rise > 5 * run) slope = (real)0.75, base = angle_of_three_quarters;
    if (8 * rise > 7 * run) slope = 1, base = (pair){quarter_turn.high / 2, quarter_turn.low / 2};
    pair rest = pair_over((pair){fused(-slope, run, rise), 0}, fused_near(slope, rise, run));
    real square = rest.high * rest.high;
    real low = fused(square * rest.high, POLYNOMIAL(square, small_angle_terms), fused(-square, rest.low, rest.low));
    return pair_plus(base, (pair){rest.high, low});
}

// atan2(y, x), with about 7 more bits than a real has.
INLINE pair precise_angle(real x, real y) {
    real scale = power_of_two(-common_exponent(x, y)), a = magnitude(x) * scale, b = magnitude(y) * scale;
    if (has_infinity(x, y)) a = is_infinite(x) ? 1 : 0, b = is_infinite(y) ? 1 : 0;
    if (x == 0 && y == 0) a = 1;
    pair angle = flat_angle(b > a ? a : b, b > a ? b : a);
    if (b > a) angle = pair_plus(quarter_turn, negated(angle));
    if (signed_like(1, x) < 0) angle = pair_plus((pair){2 * quarter_turn.high, 2 * quarter_turn.low}, negated(angle));
    angle = ordered_sum(angle.high, angle.low);
    return (pair){signed_like(angle.high, y), signed_like(angle.low, y)};
}

// A zero outweighs an infinity or a NaN. That gives z^0, 1^w, and the powers of zero and of infinity their limits.
INLINE pair term(real a, pair x) {
    if (a == 0 || x.high == 0) return (pair){signed_like(signed_like(0, a), x.high), 0};
    return pair_scaled(x, a);
}

// a x + b y, with the sign of a zero kept in both halves.
INLINE pair combination(real a, pair x, real b, pair y) {
    pair sum = pair_plus(term(a, x), term(b, y));
    return is_finite_and_not_zero(sum.low) ? exact_sum(sum.high, sum.low) : (pair){sum.high, signed_like(0, sum.high)};
}

// The low half of a huge angle is not small.
INLINE rotation rotation_by_pair(pair angle) {
    rotation a = rotation_by(angle.high), b = rotation_by(angle.low);
    return (rotation){fused(a.cosine, b.cosine, -a.sine * b.sine), fused(a.sine, b.cosine, a.cosine * b.sine)};
}

complex_real NAME(cpow)(complex_real z, complex_real w) {
    real x = real_part(z), y = imaginary_part(z), c = real_part(w), d = imaginary_part(w);
    if (c == 0 && d == 0) return 1;
    pair size = log_of_modulus(x, y), angle = precise_angle(x, y);
    // Beside an infinity, d times the angle must not count, even if it overflows.
    pair growth = combination(c, size, c != 0 && is_infinite(size.high) ? 0 : -d, angle);
    return exponential(growth, rotation_by_pair(combination(d, size, c, angle)));
}
