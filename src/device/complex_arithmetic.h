// The body of complex.c for one type. That for float uses no double, which some devices lack.
#ifdef REAL

#define BIAS (LIMIT(MAX_EXP) - 1)
#define INFINITE ((REAL)__builtin_inff())
#define IS_INFINITE(x, y) (__builtin_isinf(x) || __builtin_isinf(y))
#define IS_FINITE(x, y) (__builtin_isfinite(x) && __builtin_isfinite(y))
#define IS_LOST(x, y) (__builtin_isnan(x) && __builtin_isnan(y))
#define DIRECTION(x) __builtin_elementwise_copysign((REAL)(__builtin_isinf(x) ? 1 : 0), x)
#define WITHOUT_NAN(x) (__builtin_isnan(x) ? __builtin_elementwise_copysign((REAL)0, x) : (x))

REAL SUFFIXED(creal)(_Complex REAL z) { return __real__ z; }
REAL SUFFIXED(cimag)(_Complex REAL z) { return __imag__ z; }
_Complex REAL SUFFIXED(conj)(_Complex REAL z) { return __builtin_complex(__real__ z, -__imag__ z); }

// (a + bi)(c + di)
_Complex REAL MULTIPLY(REAL a, REAL b, REAL c, REAL d) {
    REAL x = a * c - b * d, y = a * d + b * c;
    int is_infinite = IS_INFINITE(a, b) || IS_INFINITE(c, d) || IS_INFINITE(a * c, b * d) || IS_INFINITE(a * d, b * c);
    if (!IS_LOST(x, y) || !is_infinite) return __builtin_complex(x, y);
    if (IS_INFINITE(a, b)) a = DIRECTION(a), b = DIRECTION(b);
    if (IS_INFINITE(c, d)) c = DIRECTION(c), d = DIRECTION(d);
    a = WITHOUT_NAN(a), b = WITHOUT_NAN(b), c = WITHOUT_NAN(c), d = WITHOUT_NAN(d);
    return __builtin_complex(INFINITE * (a * c - b * d), INFINITE * (a * d + b * c));
}

// Of the larger; 0 if either is not finite.
static int SUFFIXED(exponent_of)(REAL x, REAL y) {
    union {
        REAL value;
        BITS bits;
    } larger = {__builtin_elementwise_maximumnum(__builtin_elementwise_abs(x), __builtin_elementwise_abs(y))};
    return IS_FINITE(x, y) ? (int)(larger.bits >> (LIMIT(MANT_DIG) - 1)) - BIAS : 0;
}

static REAL SUFFIXED(power_of_two)(int exponent) {
    union {
        BITS bits;
        REAL value;
    } power = {(BITS)(exponent + BIAS) << (LIMIT(MANT_DIG) - 1)};
    return power.value;
}

// In three steps, so that each factor is a normal number.
static REAL SUFFIXED(scale)(REAL x, int exponent) {
    REAL third = SUFFIXED(power_of_two)(exponent / 3);
    return x * third * third * SUFFIXED(power_of_two)(exponent - 2 * (exponent / 3));
}

// (a + bi)/(c + di). Powers of two bring the divisor near 1, and a dividend away from the ends of the range.
_Complex REAL DIVIDE(REAL a, REAL b, REAL c, REAL d) {
    int above = SUFFIXED(exponent_of)(a, b), below = SUFFIXED(exponent_of)(c, d);
    if (above > 0) above = above > BIAS - 2 ? 2 : 0;
    a = SUFFIXED(scale)(a, -above), b = SUFFIXED(scale)(b, -above);
    c = SUFFIXED(scale)(c, -below), d = SUFFIXED(scale)(d, -below);
    REAL norm = c * c + d * d;
    REAL x = SUFFIXED(scale)((a * c + b * d) / norm, above - below);
    REAL y = SUFFIXED(scale)((b * c - a * d) / norm, above - below);
    if (!IS_LOST(x, y)) return __builtin_complex(x, y);

    REAL size = __builtin_elementwise_copysign(INFINITE, c);
    if (norm == 0) return __builtin_complex(size * a, size * b);
    if (IS_INFINITE(a, b) && IS_FINITE(c, d))
        a = DIRECTION(a), b = DIRECTION(b), size = INFINITE;
    else if (IS_INFINITE(c, d) && IS_FINITE(a, b))
        c = DIRECTION(c), d = DIRECTION(d), size = 0;
    else
        return __builtin_complex(x, y);
    return __builtin_complex(size * (a * c + b * d), size * (b * c - a * d));
}

#undef REAL
#undef BITS
#undef LIMIT
#undef SUFFIXED
#undef MULTIPLY
#undef DIVIDE
#endif
