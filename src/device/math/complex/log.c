#include "device/math/complex/modulus.h"

complex_real NAME(clog)(complex_real z) {
    real x = real_part(z), y = imaginary_part(z);
    return from_parts(log_of_modulus(x, y).high, NAME(atan2)(y, x));
}
