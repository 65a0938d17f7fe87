// What the math library is written in. Each of its files is compiled twice: for float, with SINGLE_PRECISION, and for
// double. Results are the same everywhere because they come only from operations that IEEE 754 rounds correctly.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef SINGLE_PRECISION
typedef float real;
typedef uint32_t word;
typedef int32_t signed_word;
#define NAME(name) name##f
#define BY_PRECISION(in_float, in_double) (in_float)
#else
typedef double real;
typedef uint64_t word;
typedef int64_t signed_word;
#define NAME(name) name
#define BY_PRECISION(in_float, in_double) (in_double)
#endif

#define INLINE static inline __attribute__((always_inline))

// A path that few arguments take: `if (UNLIKELY(test)) return rare(x);`. It stays a call, which a vectorised loop makes
// only for the lanes that need it. So it takes and gives plain numbers, and may hold loops and tables.
#define RARE static __attribute__((const, cold, noinline, section("heddle_rare")))
#define UNLIKELY(condition) __builtin_expect(condition, 0)

enum { FRACTION_BITS = BY_PRECISION(23, 52), BIAS = BY_PRECISION(127, 1023), WORD_BITS = BY_PRECISION(32, 64) };

#define SIGN_MASK ((word)1 << (WORD_BITS - 1))
#define FRACTION_MASK (((word)1 << FRACTION_BITS) - 1)
#define EXPONENT_MASK (~SIGN_MASK & ~FRACTION_MASK)

#define INFINITE ((real)__builtin_inff())
#define NOT_A_NUMBER ((real)__builtin_nanf(""))
#define LEAST_NORMAL BY_PRECISION(0x1p-126F, 0x1p-1022)
#define GREATEST BY_PRECISION(0x1.fffffep127F, 0x1.fffffffffffffp1023)

// Adding this rounds a number below a third of it to an integer, which then stands in the sum's low bits.
#define ROUNDER BY_PRECISION(0x1.8p23F, 0x1.8p52)

typedef union {
    real value;
    word bits;
} encoding;

INLINE word bits_of(real x) { return (encoding){.value = x}.bits; }
INLINE real from_bits(word bits) { return (encoding){.bits = bits}.value; }

INLINE real fused(real a, real b, real c) { return __builtin_elementwise_fma(a, b, c); }
INLINE real square_root(real x) { return __builtin_elementwise_sqrt(x); }
INLINE real magnitude(real x) { return __builtin_elementwise_abs(x); }
INLINE real with_sign_of(real x, real sign) { return __builtin_elementwise_copysign(x, sign); }
INLINE real times_sign_of(real x, real sign) { return from_bits(bits_of(x) ^ (bits_of(sign) & SIGN_MASK)); }
INLINE bool has_sign(real x) { return (signed_word)bits_of(x) < 0; }
INLINE bool is_nan(real x) { return __builtin_isnan(x); }
INLINE bool is_infinite(real x) { return magnitude(x) == INFINITE; }
INLINE bool is_finite(real x) { return magnitude(x) < INFINITE; }

// These keep a NaN in x.
INLINE real at_most(real x, real limit) { return x > limit ? limit : x; }
INLINE real at_least(real x, real limit) { return x < limit ? limit : x; }

// For the exponents of normal numbers.
INLINE real power_of_two(signed_word exponent) { return from_bits((word)(exponent + BIAS) << FRACTION_BITS); }

INLINE real horner(real x, const real *terms, int count) {
    real sum = terms[count - 1];
#pragma clang loop unroll(full)
    for (int i = count - 2; i >= 0; i--) sum = fused(sum, x, terms[i]);
    return sum;
}

// terms[0] + terms[1] x + terms[2] x² + …
#define TERM_COUNT(terms) ((int)(sizeof(terms) / sizeof *(terms)))
#define POLYNOMIAL(x, terms) horner(x, terms, TERM_COUNT(terms))

INLINE real every_other(real x, const real *terms, int count) {
    int last = (count - 1) / 2 * 2;
    real sum = terms[last];
#pragma clang loop unroll(full)
    for (int i = last - 2; i >= 0; i -= 2) sum = fused(sum, x, terms[i]);
    return sum;
}

// The same in half as many dependent steps, for a long polynomial. Its error is a little larger.
#define SPLIT_POLYNOMIAL(x, terms)                                       \
    fused(every_other((x) * (x), (terms) + 1, TERM_COUNT(terms) - 1), x, \
          every_other((x) * (x), terms, TERM_COUNT(terms)))
