// What clang calls for `*` and `/`, with the infinities of C's Annex G. The operands are a + bi and c + di.
#include "device/math/complex/parts.h"

#ifdef SINGLE_PRECISION
#define MULTIPLY __mulsc3
#define DIVIDE __divsc3
#else
#define MULTIPLY __muldc3
#define DIVIDE __divdc3
#endif

INLINE bool are_finite(real x, real y) { return is_finite(x) && is_finite(y); }
INLINE real direction(real x) { return signed_like(is_infinite(x) ? 1 : 0, x); }
INLINE real without_nan(real x) { return is_nan(x) ? 0 : x; }

// Clang multiplies in line, and comes here only if both parts were NaN.
complex_real MULTIPLY(real a, real b, real c, real d) {
    real x = a * c - b * d, y = a * d + b * c;
    bool overflows = has_infinity(a * c, b * d) || has_infinity(a * d, b * c);
    if (!is_nan(x) || !is_nan(y) || !(overflows || has_infinity(a, b) || has_infinity(c, d))) return from_parts(x, y);
    if (has_infinity(a, b)) a = direction(a), b = direction(b);
    if (has_infinity(c, d)) c = direction(c), d = direction(d);
    a = without_nan(a), b = without_nan(b), c = without_nan(c), d = without_nan(d);
    return from_parts(INFINITE * (a * c - b * d), INFINITE * (a * d + b * c));
}

// a c + b d by Kahan's method, which is accurate however much cancels. Subtracting keeps the sign of a zero.
INLINE real dot(real a, real b, real c, real d) {
    real product = b * d;
    return fused(a, c, product) - fused(-b, d, product);
}

typedef struct {
    real fraction;
    int exponent;
} unbounded;

// A zero has an exponent that no product of other numbers reaches.
INLINE unbounded taken_apart(real x) {
    if (x == 0) return (unbounded){x, -8 * BIAS};
    real size = from_bits((bits_of(normal_digits(x)) & FRACTION_MASK) | bits_of(1));
    return (unbounded){with_sign_of(size, x), binary_exponent(x)};
}

// A term that is far below the other cannot change the sum, so it need not shrink further.
INLINE real shrunk(real x, int doublings) {
    return x * power_of_two(__builtin_elementwise_max(doublings, -3 * FRACTION_BITS));
}

INLINE unbounded unbounded_dot(unbounded a, unbounded b, unbounded c, unbounded d) {
    int first = a.exponent + c.exponent, second = b.exponent + d.exponent;
    int greater = __builtin_elementwise_max(first, second);
    real sum = dot(shrunk(a.fraction, first - greater), shrunk(b.fraction, second - greater), c.fraction, d.fraction);
    return (unbounded){sum, greater};
}

RARE real real_part_of_quotient(real a, real b, real c, real d) {
    if (c == 0 && d == 0) return with_sign_of(INFINITE, c) * a;
    if (has_infinity(a, b) && are_finite(c, d)) return INFINITE * (direction(a) * c + direction(b) * d);
    if (has_infinity(c, d) && are_finite(a, b)) return with_sign_of(0, a * direction(c) + b * direction(d));
    if (!are_finite(a, b) || !are_finite(c, d)) return NOT_A_NUMBER;
    unbounded across = taken_apart(c), up = taken_apart(d), norm = unbounded_dot(across, up, across, up);
    unbounded sum = unbounded_dot(taken_apart(a), taken_apart(b), across, up);
    return with_exponent_added(sum.fraction / norm.fraction, sum.exponent - norm.exponent);
}

INLINE word lesser(word a, word b) { return __builtin_elementwise_min(a, b); }

// Zero wraps round, and so comes last.
INLINE word rank_by_size(real x) { return bits_of(magnitude(x)) - 1; }

// Whether a product may overflow, or its rounding error underflow.
INLINE bool are_extreme(real a, real b, real c, real d) {
    word least = lesser(lesser(rank_by_size(a), rank_by_size(b)), lesser(rank_by_size(c), rank_by_size(d)));
    real total = (magnitude(a) + magnitude(b)) + (magnitude(c) + magnitude(d));
    bool is_tiny = least < bits_of(power_of_two((FRACTION_BITS - BIAS) / 2 + 1));
    bool is_huge = !(total < power_of_two(BIAS / 2));
    return is_tiny | is_huge;
}

// The imaginary part of a quotient is the real part of that of b - ai.
complex_real DIVIDE(real a, real b, real c, real d) {
    real norm = dot(c, d, c, d);
    if (UNLIKELY(are_extreme(a, b, c, d) | (norm == 0)))
        return from_parts(real_part_of_quotient(a, b, c, d), real_part_of_quotient(b, -a, c, d));
    return from_parts(dot(a, b, c, d) / norm, dot(b, -a, c, d) / norm);
}
