// The square root's greater part is √((|x| + |z|) / 2), and twice the product of its parts is y.
#include "device/math/complex/parts.h"

complex_real NAME(csqrt)(complex_real z) {
    real x = real_part(z), y = imaginary_part(z);
    int exponent = common_exponent(x, y);
    real a = magnitude(x) * power_of_two(-exponent), b = y * power_of_two(-exponent);
    real greater = square_root((a + square_root(fused(a, a, b * b))) / 2) * power_of_two(exponent / 2);
    if (has_infinity(x, y)) greater = INFINITE;
    real lesser = greater == 0 || is_infinite(y) ? magnitude(y) : magnitude(y) / (greater + greater);
    return from_parts(x < 0 ? lesser : greater, signed_like(x < 0 ? greater : lesser, y));
}
