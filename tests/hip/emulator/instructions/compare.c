// Vector comparisons, which give a mask.
#include "../vector.h"

// The bit of v_cmp_class's mask that these bits belong to.
static unsigned class_of(u64 bits, unsigned width, unsigned fraction_width) {
    enum { SIGNALLING = 0, QUIET = 1, NEGATIVE_ZERO = 5, POSITIVE_ZERO = 6 };
    u64 fraction = bits & low_bits(fraction_width), top = low_bits(width - 1 - fraction_width);
    u64 exponent = bits >> fraction_width & top;
    if (exponent == top && fraction) return fraction >> (fraction_width - 1) ? QUIET : SIGNALLING;
    unsigned size = exponent ? 2 + (exponent == top) : fraction != 0; // zero, subnormal, normal or infinite
    return bits >> (width - 1) & 1 ? NEGATIVE_ZERO - size : POSITIVE_ZERO + size;
}

#define COMPARE(name, T, condition) VECTOR(v_cmp_##name##_##T, none, T, T, none, SETS_FLAG, flag = (condition))

// clang-format off
#define ORDERED(T)         \
    COMPARE(eq, T, a == b) \
    COMPARE(lt, T, a < b)  \
    COMPARE(le, T, a <= b) \
    COMPARE(gt, T, a > b)  \
    COMPARE(ge, T, a >= b)

#define INTEGERS(T) ORDERED(T) COMPARE(ne, T, a != b)

#define FLOATS(T, width, fraction_width)       \
    ORDERED(T)                                 \
    COMPARE(lg,  T, a < b || a > b)            \
    COMPARE(o,   T, !isunordered(a, b))        \
    COMPARE(u,   T, isunordered(a, b))         \
    COMPARE(neq, T, a != b)                    \
    COMPARE(nlt, T, !(a < b))                  \
    COMPARE(nle, T, !(a <= b))                 \
    COMPARE(ngt, T, !(a > b))                  \
    COMPARE(nge, T, !(a >= b))                 \
    COMPARE(nlg, T, !(a < b || a > b))         \
    VECTOR(v_cmp_class_##T, none, T, u32, none, SETS_FLAG, flag = b >> class_of(in.a[lane], width, fraction_width) & 1)

INTEGERS(u16)
INTEGERS(i16)
INTEGERS(u32)
INTEGERS(i32)
INTEGERS(u64)
INTEGERS(i64)
FLOATS(f16, 16, 10)
FLOATS(f32, 32, 23)
FLOATS(f64, 64, 52)
