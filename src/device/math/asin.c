// The arcsine and arccosine. Over 1/2, both come from acos x = 2 asin √((1 - x) / 2).
#include "device/math/coefficients/asin.h"

INLINE bool is_outer(real x) { return magnitude(x) > (real)0.5; }

// asin |x|, or acos |x| of an outer x. The low part is up to a twentieth of the high one.
INLINE pair arc_to_nearer_axis(real x) {
    real square = is_outer(x) ? fused(magnitude(x), (real)-0.5, (real)0.5) : x * x;
    real root = square_root(square);
    // Up to an eighth over 1 / root. That does for the root's rounding error, which the arcsine enlarges about as much.
    real inverse = from_bits(2 * bits_of(1) - bits_of(root));
    real high = is_outer(x) ? 2 * root : magnitude(x), low = is_outer(x) ? fused(-root, root, square) * inverse : 0;
    return (pair){high, fused(high * square, POLYNOMIAL(square, asin_terms), low)};
}

INLINE real plus_right_angles(pair arc, real count) {
    pair sum = ordered_sum(count * right_angle.high, arc.high);
    return sum.high + (fused(count, right_angle.low, sum.low) + arc.low);
}

real NAME(asin)(real x) { return with_sign_of(plus_right_angles(arc_to_nearer_axis(x), is_outer(x) ? -1 : 0), x); }

real NAME(acos)(real x) {
    real if_outer = x < 0 ? -2 : 0, if_inner = x < 0 ? 1 : -1;
    return magnitude(plus_right_angles(arc_to_nearer_axis(x), is_outer(x) ? if_outer : if_inner));
}
