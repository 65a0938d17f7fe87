// The arctangents.
#include "device/math/coefficients/atan.h"

// base + atan(lesser / greater), where `base` is a multiple of right_angle and 0 ≤ lesser ≤ greater.
INLINE real plus_arctangent(real base, real lesser, real greater) {
    // Over a slope of 1/4 the point is turned back by atan(1/2). Then no slope is over 1/3, and the rise is exact.
    real turn = 4 * lesser > greater ? (real)0.5 : 0;
    real rise = fused(-turn, greater, lesser);
    pair run = fused_near(turn, lesser, greater);
    base = fused(turn, 2 * atan_of_half, base);

    // The slope is rounded to what the sum holds exactly. The division's remainder makes up for that too.
    real inverse = 1 / run.high, sum = fused(rise, inverse, base), slope = sum - base, square = slope * slope;
    real remainder = fused(-slope, run.low, fused(-slope, run.high, rise));
    real low = fused(remainder, inverse, base * unit_excess);
    return sum + fused(slope * square, POLYNOMIAL(square, atan_terms), low);
}

real NAME(atan)(real x) {
    real size = at_most(magnitude(x), (real)0x1p64);
    bool is_steep = size > 1;
    return with_sign_of(plus_arctangent(is_steep ? -right_angle : 0, is_steep ? 1 : size, is_steep ? size : 1), x);
}

// The angle of a point, or its negative, is base + atan(lesser / greater).
typedef struct {
    real base, lesser, greater;
} octant;

INLINE octant octant_of(real y, real x) {
    bool is_steep = magnitude(y) > magnitude(x);
    real side = with_sign_of(right_angle, x);
    return (octant){is_steep ? -side : side - right_angle, magnitude(is_steep ? x : y), magnitude(is_steep ? y : x)};
}

RARE real angle_of_far_point(real y, real x) {
    octant at = octant_of(y, x);
    if (is_infinite(at.greater)) return plus_arctangent(at.base, is_infinite(at.lesser) ? 1 : at.lesser * 0, 1);
    return plus_arctangent(at.base, at.lesser / 8, at.greater / 8);
}

real NAME(atan2)(real y, real x) {
    octant at = octant_of(y, x);
    if (UNLIKELY(at.greater >= BY_PRECISION(0x1p74F, 0x1p911))) return with_sign_of(angle_of_far_point(y, x), y);
    // Scaled up, not even subnormals make the division's remainder underflow. The addend changes only a zero.
    real scale = BY_PRECISION(0x1p50F, 0x1p109);
    return with_sign_of(plus_arctangent(at.base, at.lesser * scale, fused(at.greater, scale, LEAST_NORMAL)), y);
}
