// The fused multiply-add in integers, for processors that lack it.
#include "device/math/real.h"

#ifdef SINGLE_PRECISION
typedef uint64_t wide;
#else
typedef unsigned __int128 wide;
#endif

// Both terms stand below the two highest bits, which leaves room for a carry and a sign.
enum { WIDE_BITS = 2 * WORD_BITS, TERM_BITS = WIDE_BITS - 2, DIGITS = FRACTION_BITS + 1 };

// digits 2^exponent
typedef struct {
    wide digits;
    int exponent;
} term;

// Of a finite number other than zero. A subnormal one's digits move up.
INLINE term unpacked(real x) {
    int biased = (int)((bits_of(x) & EXPONENT_MASK) >> FRACTION_BITS);
    word digits = bits_of(x) & FRACTION_MASK;
    if (biased) return (term){digits | (FRACTION_MASK + 1), biased - BIAS - FRACTION_BITS};
    int shift = __builtin_clzg(digits) - (WORD_BITS - DIGITS);
    return (term){digits << shift, 1 - shift - BIAS - FRACTION_BITS};
}

INLINE term moved_up(term x, int bits) { return (term){x.digits << bits, x.exponent - bits}; }

// The last bit tells whether any was lost, which is all that a later rounding needs of them.
INLINE wide moved_down(wide digits, int bits) {
    if (bits >= WIDE_BITS) return 1;
    wide kept = digits >> bits;
    return kept | (kept << bits != digits);
}

INLINE real packed(term x) {
    x = moved_up(x, __builtin_clzg(x.digits));
    int biased = x.exponent + WIDE_BITS - 1 + BIAS, lacking = biased < 1 ? 1 - biased : 0;
    if (biased > 2 * BIAS) return INFINITE;
    word quarters = (word)moved_down(x.digits, WIDE_BITS - DIGITS - 2 + lacking);
    word nearest = (quarters + 1 + (quarters >> 2 & 1)) >> 2;
    return from_bits(((word)(biased + lacking - 1) << FRACTION_BITS) +
                     nearest); // the leading digit adds to the exponent
}

real NAME(__software_fma)(real a, real b, real c) { // NOLINT(bugprone-reserved-identifier)
    if (!is_finite(a) || !is_finite(b) || a == 0 || b == 0) return a * b + c;
    if (!is_finite(c)) return c;
    if (c == 0) return a * b;

    term x = unpacked(a), y = unpacked(b), addend = moved_up(unpacked(c), TERM_BITS - DIGITS);
    term product = moved_up((term){x.digits * y.digits, x.exponent + y.exponent}, TERM_BITS - 2 * DIGITS);

    // Bits are lost only where the terms are too far apart to cancel.
    int exponent = product.exponent > addend.exponent ? product.exponent : addend.exponent;
    wide first = moved_down(product.digits, exponent - product.exponent);
    wide second = moved_down(addend.digits, exponent - addend.exponent);
    wide sum = (has_sign(a) != has_sign(b) ? -first : first) + (has_sign(c) ? -second : second);
    if (!sum) return 0;
    bool is_negative = sum >> (WIDE_BITS - 1);
    real size = packed((term){is_negative ? -sum : sum, exponent});
    return is_negative ? -size : size;
}
