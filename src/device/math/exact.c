// The math whose result is exact or correctly rounded, and which every device has instructions for.
#include "device/math/real.h"

#define UNARY(name, builtin) \
    real NAME(name)(real x) { return builtin(x); }

#define BINARY(name, builtin) \
    real NAME(name)(real x, real y) { return builtin(x, y); }

// Kernels always round to nearest. NaN and what does not fit, which each device would convert in its own way, give
// the least integer, as on the host.
#define TO_INTEGER(type, name, builtin) \
    type NAME(name)(real x) { return magnitude(x) < power_of_two(63) ? (type)builtin(x) : INT64_MIN; }

UNARY(sqrt, __builtin_elementwise_sqrt)
UNARY(fabs, __builtin_elementwise_abs)
UNARY(floor, __builtin_elementwise_floor)
UNARY(ceil, __builtin_elementwise_ceil)
UNARY(trunc, __builtin_elementwise_trunc)
UNARY(round, __builtin_elementwise_round)
UNARY(roundeven, __builtin_elementwise_roundeven)
UNARY(rint, __builtin_elementwise_roundeven)
UNARY(nearbyint, __builtin_elementwise_roundeven)

TO_INTEGER(long, lround, __builtin_elementwise_round)
TO_INTEGER(long long, llround, __builtin_elementwise_round)
TO_INTEGER(long, lrint, __builtin_elementwise_roundeven)
TO_INTEGER(long long, llrint, __builtin_elementwise_roundeven)

BINARY(copysign, __builtin_elementwise_copysign)

// C lets fmin(0.0, -0.0) have either sign. Here -0.0 is the lesser, on every device.
BINARY(fmin, __builtin_elementwise_minimumnum)
BINARY(fmax, __builtin_elementwise_maximumnum)

real NAME(fma)(real x, real y, real z) { return fused(x, y, z); }
real NAME(fdim)(real x, real y) { return x <= y ? 0 : x - y; }
