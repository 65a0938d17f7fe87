// The arctangents.
#include "device/math/coefficients/atan.h"

// base + atan(lesser / greater), where `base` is a multiple of right_angle and 0 ≤ lesser ≤ greater.
INLINE real plus_arctangent(real base, real lesser, real greater) {
    // Over a slope of 1/4 the point is turned back by atan(1/2). Then no slope is over 1/3, and the rise is exact.
    real turn = 4 * lesser > greater ? (real)0.5 : 0;
    real rise = fused(-turn, greater, lesser);
    pair run = fused_near(turn, lesser, greater);
    base = fused(turn, 2 * atan_of_half, base);

    real inverse = 1 / run.high, slope = rise * inverse, square = slope * slope;
    real remainder = fused(-slope, run.low, fused(-slope, run.high, rise));
    pair sum = ordered_sum(base, slope);
    real low = fused(remainder, inverse, fused(base, unit_excess, sum.low));
    return sum.high + fused(slope * square, POLYNOMIAL(square, atan_terms), low);
}

real NAME(atan)(real x) {
    real size = at_most(magnitude(x), (real)0x1p64);
    bool is_steep = size > 1;
    return with_sign_of(plus_arctangent(is_steep ? -right_angle : 0, is_steep ? 1 : size, is_steep ? size : 1), x);
}

// The angle of a point, or its negative, is this plus the arctangent of its lesser coordinate over its greater.
INLINE real octant_base(real x, bool is_steep) {
    real if_flat = has_sign(x) ? -2 * right_angle : 0;
    return is_steep ? times_sign_of(-right_angle, x) : if_flat;
}

RARE real plus_arctangent_of_huge(real base, real lesser, real greater) {
    if (is_infinite(greater)) return plus_arctangent(base, is_infinite(lesser) ? 1 : lesser * 0, 1);
    return plus_arctangent(base, lesser / 8, greater / 8);
}

real NAME(atan2)(real y, real x) {
    bool is_steep = magnitude(y) > magnitude(x);
    real lesser = magnitude(is_steep ? x : y), greater = magnitude(is_steep ? y : x), base = octant_base(x, is_steep);
    if (UNLIKELY(greater >= BY_PRECISION(0x1p74F, 0x1p911)))
        return with_sign_of(plus_arctangent_of_huge(base, lesser, greater), y);
    // Scaled up, not even subnormals make the division's remainder underflow. The addend changes only a zero.
    real scale = BY_PRECISION(0x1p50F, 0x1p109);
    return with_sign_of(plus_arctangent(base, lesser * scale, fused(greater, scale, LEAST_NORMAL)), y);
}
