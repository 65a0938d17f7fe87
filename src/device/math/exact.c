// The math whose result is exact or correctly rounded, and which every device has instructions for.

#define UNARY(name, builtin)                     \
    double name(double x) { return builtin(x); } \
    float name##f(float x) { return builtin(x); }

#define BINARY(name, builtin)                                 \
    double name(double x, double y) { return builtin(x, y); } \
    float name##f(float x, float y) { return builtin(x, y); }

// Kernels always round to nearest.
#define TO_INTEGER(type, name, builtin)              \
    type name(double x) { return (type)builtin(x); } \
    type name##f(float x) { return (type)builtin(x); }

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

double fma(double x, double y, double z) { return __builtin_elementwise_fma(x, y, z); }
float fmaf(float x, float y, float z) { return __builtin_elementwise_fma(x, y, z); }

double fdim(double x, double y) { return x <= y ? 0 : x - y; }
float fdimf(float x, float y) { return x <= y ? 0 : x - y; }
