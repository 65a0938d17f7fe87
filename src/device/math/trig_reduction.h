// Takes the nearest multiple of π/2 off an angle.
#pragma once

#include "device/math/coefficients/trig.h"

// quadrant π/2 + rest, where |rest| is at most about π/4. Only the quadrant's two lowest bits count.
typedef struct {
    word quadrant;
    pair rest;
} angle;

INLINE bool is_huge_angle(real x) { return magnitude(x) >= BY_PRECISION(0x1p17F, 0x1p32); }

// Of an angle that is not huge. Where the rest is tiny, its low part may be far over an ULP of its high part.
INLINE angle reduced(real x) {
    real shifted = fused(x, two_over_pi, ROUNDER), count = shifted - ROUNDER;
    real first = fused(-count, half_pi_parts[0], x); // exact
    // The product is rounded by itself so that high - first is exact, however much cancels.
    real high = first - count * half_pi_parts[1];
    real excess = fused(count, half_pi_parts[2], fused(count, half_pi_parts[1], high - first));
    return (angle){bits_of(shifted), {high, -excess}};
}

enum { HALF_WORD_BITS = WORD_BITS / 2 };

INLINE word upper_half(word x) { return x >> HALF_WORD_BITS; }
INLINE word lower_half(word x) { return x & (((word)1 << HALF_WORD_BITS) - 1); }

INLINE word upper_word_of_product(word a, word b) {
    word first = upper_half(a) * lower_half(b) + upper_half(lower_half(a) * lower_half(b));
    word second = lower_half(a) * upper_half(b) + lower_half(first);
    return upper_half(a) * upper_half(b) + upper_half(first) + upper_half(second);
}

INLINE word two_over_pi_from_bit(unsigned bit) {
    unsigned index = bit / WORD_BITS, shift = bit % WORD_BITS;
    return two_over_pi_bits[index] << shift | two_over_pi_bits[index + 1] >> 1 >> (WORD_BITS - 1 - shift);
}

// Adds a word's worth of lower bits, in halves that convert exactly.
INLINE pair with_lower_bits(pair sum, word bits, real unit) {
    pair upper = ordered_sum(sum.high, (real)(uint32_t)upper_half(bits) * (unit * power_of_two(HALF_WORD_BITS)));
    pair lower = ordered_sum(upper.high, (real)(uint32_t)lower_half(bits) * unit);
    return (pair){lower.high, sum.low + upper.low + lower.low};
}

// Payne and Hanek's method: x 2/π modulo 4, in three words of fixed point. Earlier bits of 2/π only add whole turns.
// The closest that a number comes to a multiple of π/2 cancels less than one word. Infinity leaves NaN.
INLINE angle huge_reduced(real x) {
    word significand = (bits_of(x) & FRACTION_MASK) | (FRACTION_MASK + 1);
    unsigned start = (unsigned)(bits_of(magnitude(x)) >> FRACTION_BITS) - (BIAS + FRACTION_BITS + 2 - WORD_BITS);
    word first = two_over_pi_from_bit(start), second = two_over_pi_from_bit(start + WORD_BITS);
    word third = two_over_pi_from_bit(start + 2 * WORD_BITS);

    word bottom = significand * third, carried = upper_word_of_product(significand, third);
    word middle = significand * second + carried;
    word top = significand * first + upper_word_of_product(significand, second) + (middle < carried);

    // Half a quadrant is added to round the count, and the fraction starts from -1/2 to make up for it.
    top += SIGN_MASK >> 2;
    word quadrant = top >> (WORD_BITS - 2);
    pair fraction = with_lower_bits((pair){(real)-0.5, 0}, top << 2, power_of_two(-WORD_BITS));
    fraction = with_lower_bits(fraction, middle, power_of_two(2 - 2 * WORD_BITS));
    fraction = with_lower_bits(fraction, bottom, power_of_two(2 - 3 * WORD_BITS));

    pair rest = pair_times(fraction, half_pi);
    rest = ordered_sum(rest.high, is_finite(x) ? rest.low : NOT_A_NUMBER);
    return has_sign(x) ? (angle){-quadrant, negated(rest)} : (angle){quadrant, rest};
}
