// For host code, where the C library is older than these functions of C23. long double's spare digits keep each within
// 0.51 ULP. Nothing here calls libm, so that the runtime does not need it.
#include "heddle/status.h"

#include <math.h>

enum { LAST_POWER = 25 }; // whose term is below 2^-66 at a right angle

// sin(pi x), for |x| <= 1/2, by Taylor's series.
static double sine_of_half_turns(long double x) {
    long double angle = 3.14159265358979323846264338327950288L * x, sum = 1;
    for (int power = LAST_POWER; power > 1; power -= 2) sum = 1 - sum * angle * angle / (power * (power - 1));
    return (double)(angle * sum);
}

// x less the nearest even number, which is exact.
static double reduced(double x) {
    if (!(fabs(x) < 0x1p53)) return x * 0;
    double rest = x - 2 * (double)(long long)(x / 2);
    return fabs(rest) > 1 ? rest - __builtin_copysign(2, rest) : rest;
}

HD_API_ double rsqrt(double x) { return (double)(1 / __builtin_sqrtl(x)); }

HD_API_ double sinpi(double x) {
    double rest = reduced(x), size = fabs(rest);
    if (size == 0 || size == 1) return __builtin_copysign(0, x);
    return __builtin_copysign(sine_of_half_turns(size > 0.5 ? 1 - size : size), rest);
}

HD_API_ double cospi(double x) { return sine_of_half_turns(0.5L - fabs(reduced(x))); }

HD_API_ float rsqrtf(float x) { return (float)rsqrt(x); }
HD_API_ float sinpif(float x) { return (float)sinpi(x); }
HD_API_ float cospif(float x) { return (float)cospi(x); }
