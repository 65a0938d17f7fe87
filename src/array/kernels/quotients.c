// Quotients, powers and extremes of two operands.
#include "array/kernels/element.h"
#include "array/kernels/map.h"

// As in NumPy, a division by 0 gives 0, and one that overflows wraps.
#if IS_SIGNED
INLINE element floor_quotient(element a, element b) {
    if (b == 0 || b == -1) return times(a, b);
    return (element)(a / b - (a % b != 0 && (a < 0) != (b < 0)));
}

INLINE element floor_remainder(element a, element b) {
    if (b == 0 || b == -1) return 0;
    element rest = (element)(a % b);
    return (element)(rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest);
}
#endif

#if IS_SIGNED || IS_UNSIGNED
// A negative exponent gives the true power, cut towards 0.
INLINE element integer_power(element base, element exponent) {
#if IS_SIGNED
    if (exponent < 0 && base != 1 && base != -1) return 0;
#endif
    element power = 1;
    for (wrapping bits = (wrapping)exponent; bits; bits >>= 1, base = times(base, base))
        if (bits & 1) power = times(power, base);
    return power;
}
#endif

// clang-format off
#define EXTREMES(X) X(MAXIMUM, ALSO_SECOND, element, greatest_of(a, b)) X(MINIMUM, ALSO_SECOND, element, least_of(a, b))

#if IS_BOOL
#define MAPS(X) EXTREMES(X)
#elif IS_SIGNED
#define MAPS(X)                                                 \
    EXTREMES(X)                                                 \
    X(FLOOR_DIVIDE, ALSO_SECOND, element, floor_quotient(a, b)) \
    X(POW, BINARY, element, integer_power(a, b))                \
    X(REMAINDER, ALSO_SECOND, element, floor_remainder(a, b))
#elif IS_UNSIGNED
#define MAPS(X)                                          \
    EXTREMES(X)                                          \
    X(FLOOR_DIVIDE, ALSO_SECOND, element, b ? a / b : 0) \
    X(POW, BINARY, element, integer_power(a, b))         \
    X(REMAINDER, ALSO_SECOND, element, b ? a % b : 0)
#elif IS_FLOAT
#define MAPS(X) \
    EXTREMES(X) X(COPYSIGN, BINARY, element, MATH(copysign)(a, b)) X(DIVIDE, ALSO_EITHER, element, a / b)
#else
#define MAPS(X) X(DIVIDE, ALSO_SECOND, element, a / b)
#endif
// clang-format on

MAP_TABLE(hd_quotients_, MAPS);
